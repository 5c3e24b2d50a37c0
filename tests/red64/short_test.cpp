// The kernel of red64/short.hpp that leaves out the remainders.
#include "tests/stretched.hpp"
#include "tests/support.hpp"
#include "toeplitz/engine.hpp"

namespace pmns::test {
namespace {

bool rounds(const Parameters& parameters) {
  return detail::needs_no_remainders(detail::kOneWord, detail::Zeros::rotations,
                                     parameters.system());
}

TEST(RoundingAlone, ServesMostSystemsOf1024Bits) {
  EXPECT_TRUE(rounds(generate(named_prime("modp1024"), {.method = Method::toeplitz})));
  int served = 0;
  for (unsigned seed = 1; seed <= 8; ++seed) {
    if (rounds(generate(random_prime(1024, seed), {.method = Method::toeplitz}))) ++served;
  }
  EXPECT_GE(served, 6);
}

// With the small prime all of the error is that of A * B. With the larger, most is that of q * M.
TEST(RoundingAlone, IsExactAtTheEdgeOfItsBound) {
  for (const int n : {14, 16, 17, 23, 24, 25, 32, 33, 40}) {
    for (const int bits : {100, 42 * n}) {
      const Parameters usual =
          generate(random_prime(bits), {.method = Method::toeplitz, .n = n, .delta = 0});
      ASSERT_TRUE(rounds(usual)) << usual.describe();
      const Parameters parameters = stretched(usual, rounds);
      check_everywhere(parameters, 10);

      const Field field(parameters);
      const mpz_class x = random_below(field.modulus());
      Element r;
      field.pow(r, field.from_integer(x), 0xbeef);  // by prepared factors
      EXPECT_EQ(field.to_integer(r), power_mod(x, 0xbeef, field.modulus()));
    }
  }
}

TEST(RoundingAlone, IsRefusedToALongM) {
  const Parameters parameters = generate(named_prime("modp2048"), {.method = Method::toeplitz});
  EXPECT_FALSE(rounds(parameters));
  check_everywhere(parameters, 10);
}

}  // namespace
}  // namespace pmns::test
