#include <nlohmann/json.hpp>
#include <random>

#include "residue/ranges.hpp"
#include "residue/tables.hpp"
#include "tests/residue/sizes.hpp"

namespace pmns::test {
namespace {

namespace residue = detail::residue;
using detail::Buffer;
using detail::index;
using detail::Word;
using testing::AllOf;

// Each instruction set, AVX-512 in doubles, and integers wherever they are not native.
std::vector<Field> every_kernel(const Parameters& parameters) {
  std::vector<Field> fields;
  for (const Isa isa : isas()) fields.emplace_back(parameters, FieldOptions{.isa = isa});
  fields.push_back(detail::tuned_field(parameters, {}, {.without_ifma = true}));
  fields.push_back(
      detail::tuned_field(parameters, {}, {.without_ifma = true, .emulate_ifma = true}));
  return fields;
}

std::vector<const residue::Kernels*> every_table_of_kernels() {
  std::vector<const residue::Kernels*> all = {&detail::emulated::kIntegerResidueKernels};
  for (const Isa isa : isas()) {
    for (const bool ifma : {false, true}) {
      detail::Features features = detail::usable_features(isa);
      features.ifma &= ifma;
      const residue::Kernels* kernels = &detail::residue::kernels_for({features});
      if (std::ranges::count(all, kernels) == 0) all.push_back(kernels);
    }
  }
  return all;
}

Polynomial product_of(const Polynomial& a, const Polynomial& b, const Polynomial& external) {
  Polynomial c(a.size());
  const detail::Matrix rows = detail::rotations(b, external);
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < a.size(); ++j) c[j] += a[i] * rows[i][j];
  }
  return c;
}

class ResidueSize : public testing::TestWithParam<residue::Size> {};
INSTANTIATE_TEST_SUITE_P(Residue, ResidueSize, testing::ValuesIn(residue::kSizes),
                         [](const auto& size) {
                           return std::to_string(size.param.n) + "x" +
                                  std::to_string(size.param.primes);
                         });

TEST_P(ResidueSize, GivesTheSameRightCoefficientsOnEveryKernel) {
  const Parameters parameters(full_residue_system(GetParam(), GetParam().primes == 3 ? 2 : 0));
  const mpz_class& p = parameters.modulus();
  std::vector<Polynomial> first;
  for (const Field& field : every_kernel(parameters)) {
    const auto seen = check_field(field, parameters, 10);
    if (first.empty()) first = seen;
    EXPECT_TRUE(seen == first);

    // All ones make the largest sum of rows, and a power takes prepared factors.
    const std::vector<std::uint8_t> ones(field.byte_length(), 0xff);
    Element a = field.from_bytes(ones);
    EXPECT_LT(detail::max_norm(field.coefficients(a)), parameters.system().rho);
    field.pow(a, a, 1234567);
    const mpz_class x = detail::power_of_two(8 * static_cast<int>(ones.size())) - 1;
    EXPECT_EQ(field.to_integer(a), power_mod(x, 1234567, p));
    for (const mpz_class& edge : Polynomial{0, 1, p - 1}) {
      EXPECT_EQ(field.to_integer(field.from_integer(edge)), edge);
    }
  }
}

// An element's lanes may hold any integers of the right residues within their range.
TEST_P(ResidueSize, TakesLanesAtTheEndsOfTheirRanges) {
  const System system = full_residue_system(GetParam());
  const auto operands = extreme_operands(Parameters(system));
  std::mt19937_64 random(1);
  for (const residue::Kernels* kernels : every_table_of_kernels()) {
    const residue::Tables tables(system, *kernels, 1);
    const bool integers = kernels->number == residue::Number::integer;
    const auto stretched = [&](Buffer x, int upwards_in_four) {
      Word* lane = x.data();
      for (const int base : {0, 1}) {
        const residue::Range range = residue::Lemmas(kernels->number, base).stored();
        for (const mpz_class& prime : system.bases[index(base)]) {
          for (int i = 0; i < GetParam().n; ++i, ++lane) {
            const double m = prime.get_d();
            const double step = static_cast<int>(random() % 4) < upwards_in_four ? m : -m;
            double value = integers ? static_cast<double>(*lane) : std::bit_cast<double>(*lane);
            while (value + step >= range.low * m && value + step <= range.high * m) value += step;
            *lane = integers ? static_cast<Word>(value) | static_cast<Word>(random() << 52)
                             : std::bit_cast<Word>(value);
          }
        }
      }
      return x;
    };
    Buffer r = tables.element();
    for (int round = 0; round < 25; ++round) {
      const Polynomial& x = operands[index(round / 5)];
      const Polynomial& y = operands[index(round % 4)];
      tables.multiply(r.data(), tables.element_of(x).data(), tables.element_of(y).data());
      const Polynomial expected = tables.coefficients(r.data());
      const Buffer a = stretched(tables.element_of(x), round % 5);
      const Buffer b = stretched(tables.element_of(y), round % 3 * 2);
      tables.multiply(r.data(), a.data(), b.data());
      EXPECT_TRUE(tables.holds(r.data()));
      EXPECT_EQ(tables.coefficients(r.data()), expected);
      Buffer sum = tables.element();
      const std::vector<const Word*> as(15, a.data()), bs(15, b.data());
      tables.run(tables.kernels().accumulate, sum.data(), as.data(), bs.data(), 15,
                 tables.primes());
      EXPECT_TRUE(tables.holds(sum.data()));
      tables.multiply(sum.data(), sum.data(), tables.radix().data());
      Polynomial multiple = x;
      for (mpz_class& coefficient : multiple) coefficient *= 15;
      tables.multiply(r.data(), tables.element_of(multiple).data(), b.data());
      EXPECT_EQ(tables.coefficients(sum.data()), tables.coefficients(r.data()));
      tables.combine(r.data(), a.data(), b.data(), round % 2 == 0);
      EXPECT_TRUE(tables.holds(r.data()));
      EXPECT_EQ(tables.coefficients(r.data())[0], x[0] + (round % 2 == 0 ? -y[0] : y[0]));
    }
  }
}

// A times the polynomial 1 has a quotient of our choice, if A is -QM modulo phi. Beside the tie the
// estimate of the excess may go either way.
TEST_P(ResidueSize, KeepsTheQuotientWithinItsBound) {
  const System system = full_residue_system(GetParam());
  const mpz_class phi = residue::product_of(system.bases[0]);
  const mpz_class tie = phi / 2 - (phi * residue::kTieShift >> residue::kShareBits);
  const std::size_t n = system.m.size();
  for (const residue::Kernels* kernels : every_table_of_kernels()) {
    const residue::Tables tables(system, *kernels, 1);
    for (const unsigned gap_bits : {400U, 60U, 46U, 44U, 42U, 39U, 20U}) {
      Polynomial q(n);
      for (std::size_t j = 0; j < n; ++j) {
        q[j] = tie + random_below((phi >> gap_bits) + 1) * (j % 3 == 0 ? 1 : -1);
      }
      Polynomial a = product_of(q, system.m, system.external);
      for (mpz_class& c : a) c = modulo(-c, phi);
      Buffer r = tables.element_of(a);
      tables.multiply(r.data(), r.data(), tables.element_of({1}).data());
      const Polynomial s = tables.coefficients(r.data());

      // phi S - A is QM for a Q that is q, or q less phi.
      Polynomial rest = product_of(q, system.m, system.external);
      for (std::size_t j = 0; j < n; ++j) rest[j] = (phi * s[j] - a[j] - rest[j]) / phi;
      Polynomial turns(n);
      for (std::size_t j = 0; j < n; ++j) {
        turns[j] = (system.gamma / 2 - rest[j] + 2 * system.gamma) / system.gamma - 2;
        EXPECT_LE(abs(q[j] + turns[j] * phi), phi / 2 + (phi >> residue::kExcessBits));
      }
      EXPECT_EQ(product_of(turns, system.m, system.external), rest);
    }
  }
}

// With every term of coefficient 0 of one sign, only the quotient is left to chance.
void expect_to_reach_rho(const System& system) {
  const Parameters parameters(system);
  const Polynomial a = extreme_operands(parameters)[3];
  for (const Field& field : every_kernel(parameters)) {
    Polynomial b(a.size(), a[0]);
    mpz_class largest;
    Element r;
    for (int i = 0; i < 400; ++i) {
      b[1] = a[0] - random_below(a[0] >> 20);
      field.mul(r, field.from_coefficients(a), field.from_coefficients(b));
      const Polynomial s = field.coefficients(r);
      ASSERT_EQ(value_of(s, parameters),
                value_of(a, parameters) * value_of(b, parameters) % system.modulus);
      largest = std::max(largest, detail::max_norm(s));
    }
    EXPECT_LT(largest, system.rho);
    EXPECT_GT(largest, system.rho * 98 / 100);
  }
}

TEST(Residue, ReachesRho) {
  expect_to_reach_rho(full_residue_system({16, 3}));
  expect_to_reach_rho(full_residue_system({24, 3}, 7));
}

TEST(Residue, FillsTheSecondBase) {
  System system = full_residue_system({16, 4});
  const mpz_class second = residue::product_of(system.bases[1]);
  EXPECT_GT(system.rho, second * 45 / 100);
  expect_to_reach_rho(system);
  system.rho = second / 2;
  EXPECT_THAT(error_of([&] { Parameters{system}; }), HasSubstr("second base"));
}

// A sparse M puts the quotient of some powers of two next to phi / 2.
TEST(Residue, GivesTheSameCoefficientsForAMersennePrime) {
  const std::vector<Field> fields =
      every_kernel(generate(named_prime("p521"), {.method = Method::residue}));
  for (int bit = 0; bit < 521; ++bit) {
    const auto coefficients = [&](const Field& field) {
      return field.coefficients(field.from_integer(detail::power_of_two(bit)));
    };
    for (const Field& field : fields)
      ASSERT_EQ(coefficients(field), coefficients(fields[0])) << bit;
  }
}

TEST(Residue, HasAPhiThatIsNoPowerOfTwo) {
  const Parameters parameters = generate(named_prime("modp2048"), {.method = Method::residue});
  EXPECT_EQ(parameters.phi(), residue::product_of(parameters.system().bases[0]));
  EXPECT_THAT(error_of([&] { (void)parameters.phi_bits(); }), HasSubstr("no power of two"));
  EXPECT_EQ(generate(named_prime("p256"), {.method = Method::red128}).phi(), mpz_class(1) << 128);
}

TEST(Residue, NamesWhatIsWrongWithABase) {
  const System good = generate(named_prime("modp2048"), {.method = Method::residue}).system();
  const auto error = [&](const std::function<void(System&)>& edit) {
    System system = good;
    edit(system);
    return error_of([&] { Parameters{system}; });
  };
  const auto with_entry = [&](const mpz_class& m) {
    return error([&](System& s) { s.bases[1][2] = m; });
  };
  mpz_class lacks_roots = good.bases[1][2];
  do {
    lacks_roots -= 16;
  } while (!gmp_says_prime(lacks_roots) || power_mod(2, lacks_roots / 16, lacks_roots) == 1);
  EXPECT_THAT(with_entry(lacks_roots), AllOf(HasSubstr("entry 3 of base 2"), HasSubstr("n roots")));
  EXPECT_THAT(with_entry(good.bases[1][0]), HasSubstr("repeated"));
  EXPECT_THAT(with_entry(good.bases[1][2] - 2), HasSubstr("1 modulo n"));
  for (const mpz_class& far : Polynomial{0, -17, 97, good.bases[0][0], good.modulus}) {
    EXPECT_THAT(with_entry(far), HasSubstr("below 2^47"));
  }
  EXPECT_THAT(error([](System& s) { s.bases[1].pop_back(); }), HasSubstr("2 or 3 or 4 primes"));
  EXPECT_THAT(error([](System& s) { s.bases = {}; }), HasSubstr("not 0 and 0"));
  EXPECT_THAT(error([](System& s) { s.method = Method::toeplitz128; }), HasSubstr("no bases"));
  EXPECT_THAT(error([](System& s) {
                for (mpz_class& c : s.m) c *= s.bases[0][1];
              }),
              AllOf(HasSubstr("entry 2 of base 1"), HasSubstr("not invertible")));

  nlohmann::json json = nlohmann::json::parse(Parameters(good).to_json());
  json.erase("second_base");
  EXPECT_THAT(error_of([&] { Parameters::from_json(json.dump()); }),
              AllOf(HasSubstr("second_base"), HasSubstr("missing")));
}

residue::Size size_for(const mpz_class& p) {
  const Parameters parameters = generate(p, {.method = Method::residue});
  check_everywhere(parameters, 3);
  return {parameters.n(), static_cast<int>(parameters.system().bases[0].size())};
}

TEST(Residue, GivesPrimesOfSpecialFormTheSizeOfAnyOther) {
  mpz_class primorial;
  mpz_primorial_ui(primorial.get_mpz_t(), 1400);
  mpz_class isogeny = 4 * primorial << index(2030 - detail::bit_length(primorial));
  const mpz_class step = isogeny;
  while (!gmp_says_prime(isogeny - 1)) isogeny += step;
  for (const mpz_class& p : Polynomial{isogeny - 1, prime_after(2048, mpz_class(1) << 1024),
                                       prime_after(2048, 16), prime_after(2048, 16 * primorial)}) {
    const residue::Size size = size_for(p);
    EXPECT_EQ(size.n, 16);
    EXPECT_EQ(size.primes, 3);
  }
}

TEST(Residue, HasTransformsBetweenThePowersOfTwo) {
  EXPECT_EQ(size_for(named_prime("modp3072")).n, 24);
  EXPECT_EQ(size_for(named_prime("modp6144")).n, 48);
}

TEST(Residue, SaysWhyThereIsNoSystem) {
  const mpz_class p = named_prime("modp4096");
  const auto error = [&](GenerateOptions options) {
    options.method = Method::residue;
    return error_of([&] { generate(p, options); });
  };
  EXPECT_THAT(error({.n = 20}), HasSubstr("n = 16, 24, 32"));
  EXPECT_THAT(error({.n = 16}), AllOf(HasSubstr("n = 16"), HasSubstr("leaving n and E out")));
  EXPECT_THAT(error({.external = "X^32 + X^16 + 2"}), HasSubstr("X^n - lambda"));
  EXPECT_THAT(error({.external = "X^32 + 1"}), HasSubstr("has no root"));
}

}  // namespace
}  // namespace pmns::test
