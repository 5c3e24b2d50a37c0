// The kernel of red64/streamed.hpp, which serves X^n - lambda above n = 40.
#include <random>

#include "math/polynomial.hpp"
#include "tests/stretched.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

Parameters system_of(const char* prime, int n) {
  return generate(named_prime(prime), {.method = Method::red64, .n = n});
}

// A power multiplies by prepared factors.
void check_power(const Field& field) {
  const mpz_class x = random_below(field.modulus());
  Element r;
  field.pow(r, field.from_integer(x), 0xbeef);
  EXPECT_EQ(field.to_integer(r), power_mod(x, 0xbeef, field.modulus()));
}

// These leave each count of rows over from a four, and each count of columns over from a vector.
TEST(Streamed, IsExactAtTheEdgeOfItsBounds) {
  for (const int n : {41, 42, 43, 44, 45, 54, 55, 64}) {
    const Parameters parameters = stretched(system_of(n < 43 ? "modp2048" : "p256", n));
    check_everywhere(parameters, 3);
    for (const Isa isa : isas()) check_power(Field(parameters, {.isa = isa}));
  }
}

// Some parts have no columns, some have no rows of their own, and six split A * B between them.
TEST(Streamed, GivesTheSameCoefficientsOnAnyThreads) {
  for (const int n : {43, 81}) {
    const Parameters parameters = stretched(system_of("p256", n));
    const auto alone = check_field(Field(parameters), parameters, 1);
    for (const Isa isa : isas()) {
      for (const int threads : {2, 3, 5, 6, 7}) {
        const Field field = detail::tuned_field(parameters, {.threads = threads, .isa = isa},
                                                {.always_partition = true});
        EXPECT_TRUE(check_field(field, parameters, 1) == alone)
            << n << ' ' << to_string(isa) << ' ' << threads;
      }
    }
  }
}

// The field's only copy of the basis is in doubles and remainders, from which random zeros come.
TEST(Streamed, KeepsEntriesThatNoDoubleHolds) {
  System system = system_of("p256", 41).system();
  const mpz_class factor = (detail::power_of_two(55) / detail::max_norm(system.basis[1])) | 1;
  for (std::size_t j = 0; j < 41; ++j) system.basis[0][j] += factor * system.basis[1][j];
  system.rho = system.delta = 0;
  const Parameters parameters(system);
  check_everywhere(parameters, 3);
  std::mt19937_64 generator(1);
  for (const Isa isa : isas()) {
    const Field field(parameters, {.isa = isa});
    mpz_class largest;
    for (int draw = 0; draw < 40; ++draw) {
      const Element zero = field.from_integer(0, generator);
      EXPECT_EQ(field.to_integer(zero), 0);
      largest = std::max(largest, detail::max_norm(field.coefficients(zero)));
    }
    EXPECT_GT(largest, detail::power_of_two(54));
  }
}

TEST(Streamed, GetsASmallNFromWeightedColumns) {
  const Parameters parameters = generate(named_prime("modp4096"), {.method = Method::red64});
  EXPECT_LE(parameters.n(), 81);
  check_everywhere(parameters, 3);
}

}  // namespace
}  // namespace pmns::test
