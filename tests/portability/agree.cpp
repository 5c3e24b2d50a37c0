// Checks every integer method, and the systems in the files that it is given, against GMP.
#include <cfenv>
#include <iostream>
#include <pmns/pmns.hpp>

#include "field/state.hpp"
#include "parameters/registry.hpp"
#include "support/integers.hpp"

namespace {

using pmns::Element;
using pmns::Field;
using pmns::detail::power_mod;

gmp_randclass generator(gmp_randinit_default);
long checks = 0;

void require(bool holds, const Field& field, const char* operation) {
  ++checks;
  if (holds) return;
  throw pmns::Error(std::string(operation) + " is wrong for " +
                    std::string(to_string(field.method())) + " on " +
                    std::string(to_string(field.isa())) + ", modulo " + field.modulus().get_str());
}

void check_chain(const Field& field, Element a, const Element& b, int steps) {
  const mpz_class& n = field.modulus();
  mpz_class x = field.to_integer(a);
  const mpz_class y = field.to_integer(b);
  for (int step = 0; step < steps; ++step) {
    field.mul(a, a, b);
    field.add(a, a, a);
    field.sub(a, b, a);
    field.sqr(a, a);
    x = power_mod(y - 2 * x * y, 2, n);
    require(field.to_integer(a) == x, field, "a chain of products and sums");
  }
}

void check(const Field& field) {
  const mpz_class& n = field.modulus();
  const mpz_class x = generator.get_z_range(n);
  const Element a = field.from_integer(x);
  require(field.to_integer(a) == x, field, "conversion");
  check_chain(field, a, field.from_integer(n - 1), 1);
  check_chain(field, a, field.from_integer(generator.get_z_range(n)), 4);

  const mpz_class exponent = generator.get_z_bits(n < pmns::detail::power_of_two(1100) ? 64 : 8);
  const std::vector<std::uint8_t> bytes = {0x9d};
  Element r;
  field.pow_bytes(r, a, bytes);
  field.pow_vartime(r, r, exponent);
  require(field.to_integer(r) == power_mod(x, bytes[0] * exponent, n), field, "a power");

  const std::vector terms(9, a);
  field.dot(r, terms, terms);
  field.mul_int(r, r, 1000);
  require(field.to_integer(r) == 9000 * x * x % n, field, "a sum of products");

  std::vector batch(4, a);
  if (field.threads() == 1) return;
  field.pow_batch(batch, batch, std::vector(4, exponent));
  require(field.to_integer(batch.back()) == power_mod(x, exponent, n), field, "a batch");
}

// Every coefficient is at its bound, where a wrong rounding would show first.
void check_extremes(const Field& field, const pmns::Parameters& parameters) {
  const mpz_class bound = (parameters.system().rho - 1) * (parameters.delta() + 1);
  pmns::Polynomial same(static_cast<std::size_t>(parameters.n()), bound);
  pmns::Polynomial alternating = same;
  for (std::size_t i = 0; i < same.size(); i += 2) alternating[i] = -bound;
  for (const pmns::Polynomial& operand : {same, alternating}) {
    check_chain(field, field.from_coefficients(operand), field.from_coefficients(operand), 1);
  }
}

std::vector<pmns::Isa> isas() {
  std::vector<pmns::Isa> usable;
  for (const pmns::Isa isa : {pmns::Isa::portable, pmns::Isa::avx2, pmns::Isa::avx512}) {
    if (pmns::detail::usable_isa(isa) == isa) usable.push_back(isa);
  }
  return usable;
}

void check_system(const pmns::Parameters& parameters) {
  for (const pmns::Isa isa : isas()) {
    const Field field(parameters, {.isa = isa});
    check(field);
    check_extremes(field, parameters);
  }
  if (parameters.modulus() > pmns::detail::power_of_two(1100)) return;
  for (const auto scheduler : {pmns::Scheduler::pthread, pmns::Scheduler::openmp}) {
    check(Field(parameters, {2, scheduler}));
  }
}

void check_integer_method(const pmns::detail::IntegerMethod& method) {
  const pmns::detail::Tuning tuning{.emulate_ifma = true};
  int fields = 0;
  for (const int bits : {2, 64, 255, 521, 1024, 2048, 3072, 4096, 6144, 8192, 16384}) {
    if (bits > method.spec.max_bits) continue;
    const mpz_class even = pmns::detail::power_of_two(bits - 1) +
                           2 * generator.get_z_bits(pmns::detail::index(bits - 2));
    for (const mpz_class& n : {even, mpz_class(even + 1)}) {
      for (const pmns::Isa isa : isas()) {
        if (method.make(n, {.features = pmns::detail::usable_features(isa), .tuning = tuning})
                .backend == nullptr)
          continue;
        check(pmns::detail::tuned_field(n, {.isa = isa, .method = method.spec.method}, tuning));
        ++fields;
      }
    }
  }
  std::cout << method.spec.name << ": " << fields << " fields, ";
}

void check_integers() {
  const Field field(pmns::named_prime("modp3072"), {.threads = 2, .method = pmns::Method::limbs});
  const mpz_class exponent = generator.get_z_bits(1024);
  Element r;
  field.pow(r, field.from_integer(3), exponent);
  require(field.to_integer(r) == power_mod(3, exponent, field.modulus()), field, "a relay");

  const Field small(pmns::named_prime("modp1024"));
  const mpz_class expected = power_mod(3, 65537, small.modulus());
  require(pmns::powm(3, 65537, small.modulus()) == expected, small, "powm");
  require(pmns::powm_sec(3, 65537, small.modulus()) == expected, small, "powm_sec");
  const std::vector<mpz_class> bases(9, 3);
  require(pmns::powm_batch(bases, std::vector<mpz_class>{65537}, {&small.modulus(), 1}, 2).back() ==
              expected,
          small, "powm_batch");
  pmns::FixedBase(small, 3, 17).pow(r = {}, 65537);
  require(small.to_integer(r) == expected, small, "a fixed base");
}

}  // namespace

int main(int count, char** arguments) try {
  std::fesetround(FE_UPWARD);  // The library must set its own rounding, and restore this.
  for (const char* file : std::span(arguments + 1, arguments + count)) {
    check_system(pmns::Parameters::load(file));
  }
  for (const auto* method : pmns::detail::integer_methods()) check_integer_method(*method);
  check_integers();
  if (std::fegetround() != FE_UPWARD) throw pmns::Error("the rounding mode was changed");
  std::cout << count - 1 << " systems: " << checks << " results agree with GMP\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
