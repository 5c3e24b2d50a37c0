#include "tests/support.hpp"

#include <random>

#include "math/polynomial.hpp"
#include "parameters/registry.hpp"
#include "pmns/bounds.hpp"
#include "simd/features.hpp"

namespace pmns::test {

std::vector<Isa> isas() {
  std::vector<Isa> usable;
  for (const Isa isa : kIsas) {
    if (detail::usable_isa(isa) == isa) usable.push_back(isa);
  }
  return usable;
}

bool serves(Method method, const mpz_class& n, Isa isa) {
  if (method == Method::automatic) return true;
  if (method == Method::mont29 && !detail::usable_features(isa).avx2) return false;
  return detail::bit_length(n) <= detail::spec_of(method).max_bits &&
         (n % 2 != 0 || (method != Method::mont52 && method != Method::mont29));
}

void EachIsa::SetUp() {
  if (detail::usable_isa(GetParam()) != GetParam()) {
    GTEST_SKIP() << "This CPU, or PMNS_ISA, lacks " << to_string(GetParam());
  }
}

mpz_class random_below(const mpz_class& limit) {
  thread_local gmp_randclass random(gmp_randinit_default);
  return random.get_z_range(limit);
}

bool gmp_says_prime(const mpz_class& n) { return mpz_probab_prime_p(n.get_mpz_t(), 24) != 0; }

mpz_class random_prime(int bits, unsigned seed) {
  gmp_randclass random(gmp_randinit_default);
  random.seed(seed);
  const mpz_class top = detail::power_of_two(bits - 1);
  mpz_class p = top + random.get_z_range(top * 7 / 8);
  // GMP's search from these starts takes seconds, and finds nothing nearer.
  if (seed == 1) p += bits == 3100 ? 3499 : bits == 4096 ? 7797 : 0;
  mpz_nextprime(p.get_mpz_t(), p.get_mpz_t());
  return p;
}

mpz_class prime_after(int bits, const mpz_class& step) {
  mpz_class p = (detail::power_of_two(bits - 1) / step + 1) * step + 1;
  while (!detail::is_prime(p)) p += step;
  return p;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

mpz_class value_of(const Polynomial& coefficients, const Parameters& parameters) {
  const mpz_class& p = parameters.modulus();
  return detail::evaluate(coefficients, parameters.system().gamma, p) *
         power_mod(parameters.phi(), -1, p) % p;
}

std::vector<Polynomial> extreme_operands(const Parameters& parameters) {
  const mpz_class alpha = detail::operand_bound(parameters.system().rho, parameters.delta());
  std::mt19937 coin(1);
  std::vector<Polynomial> operands(5);
  for (int j = 0; j < parameters.n(); ++j) {
    operands[0].push_back(alpha);
    operands[1].push_back(-alpha);
    operands[2].push_back(j % 2 == 0 ? alpha : -alpha);
    operands[3].push_back(j == 0 ? alpha : -alpha);
    operands[4].push_back(coin() % 2 == 0 ? alpha : -alpha);
  }
  return operands;
}

std::vector<Polynomial> check_field(const Field& field, const Parameters& parameters, int steps) {
  const mpz_class& p = parameters.modulus();
  std::vector<Polynomial> seen;
  const auto expect = [&](const Element& r, const mpz_class& value) {
    EXPECT_EQ(field.to_integer(r), modulo(value, p));
    seen.push_back(field.coefficients(r));
    EXPECT_LE(r.magnitude(), parameters.delta() + 1);
    EXPECT_LE(detail::max_norm(seen.back()), (parameters.system().rho - 1) * r.magnitude());
  };
  std::vector<std::pair<Element, mpz_class>> extremes;
  for (const Polynomial& x : extreme_operands(parameters)) {
    extremes.emplace_back(field.from_coefficients(x), value_of(x, parameters));
  }
  Element r = field.zero();
  for (const auto& [a, x] : extremes) {
    field.sqr(r, a);
    expect(r, x * x);
    field.add(r, a, a);
    expect(r, 2 * x);
    for (const auto& [b, y] : extremes) {
      field.mul(r, a, b);
      expect(r, x * y);
    }
  }

  mpz_class x = power_mod(3, 12345, p);
  mpz_class y = p - 1 - x / 7;
  Element a = field.from_integer(x);
  Element b = field.from_integer(y);
  for (int step = 0; step < steps; ++step) {
    field.mul(a, a, b);
    field.sqr(b, b);
    field.sub(b, b, a);
    field.mul(b, a, b);
    field.add(a, b, a);
    x = x * y % p;
    y = x * (y * y - x) % p;
    x += y;
  }
  expect(a, x);
  expect(b, y);
  return seen;
}

void check_everywhere(const Parameters& parameters, int steps) {
  SCOPED_TRACE(parameters.describe());
  std::vector<Polynomial> first;
  for (const Isa isa : isas()) {
    const auto seen = check_field(Field(parameters, {.isa = isa}), parameters, steps);
    if (first.empty()) first = seen;
    EXPECT_TRUE(seen == first) << to_string(isa);
  }
}

}  // namespace pmns::test
