#include "math/gcd.hpp"

#include "support/division.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

using detail::integer_of;
using detail::limbs_in_place;
using detail::power_of_two;

// The sizes are on both sides of whole digits and whole limbs.
std::vector<mpz_class> awkward_moduli() {
  std::vector<mpz_class> moduli;
  for (const int bits : {1, 2, 5, 8, 9, 61, 62, 63, 64, 65, 123, 124, 127, 128, 129, 521, 1984}) {
    const mpz_class top = power_of_two(bits - 1);
    moduli.insert(moduli.end(), {top, top | 1, 2 * top - 1, top + random_below(top),
                                 (top + random_below(top)) | 1});
  }
  return moduli;
}

std::vector<mpz_class> awkward_values(const mpz_class& n) {
  std::vector<mpz_class> values = {0, 1, n - 1, n / 2, n / 3};
  for (mpz_class x = 2; x < n; x <<= 37) values.insert(values.end(), {x, n - x});
  for (int i = 0; i < 30; ++i) values.push_back(random_below(n));
  return values;
}

TEST(InvertModulo, AgreesWithGmp) {
  for (const mpz_class& n : awkward_moduli()) {
    for (const mpz_class& x : awkward_values(n)) {
      const auto [value, exists] = detail::invert_modulo(limbs_in_place(x), limbs_in_place(n));
      ASSERT_EQ(exists, gcd(x, n) == 1 ? ~detail::Mask{0} : 0) << x << ' ' << n;
      if (exists != 0 || (x == 0 && n % 2 == 1)) {
        ASSERT_EQ(integer_of(value), x == 0 ? 0 : power_mod(x, -1, n)) << x << ' ' << n;
      }
    }
  }
}

// Quotients of all ones, and remainders at either end, strain the estimate.
TEST(Divisor, AgreesWithGmp) {
  for (const mpz_class& n : awkward_moduli()) {
    const detail::Divisor divisor(limbs_in_place(n));
    for (const mpz_class& rest : awkward_values(n)) {
      for (const mpz_class& q :
           std::vector<mpz_class>{0, 1, power_of_two(64) - 1, power_of_two(192) - 1,
                                  power_of_two(128), random_below(power_of_two(3000))}) {
        const mpz_class x = q * n + rest;
        ASSERT_EQ(integer_of(divisor(x)), x % n) << x << ' ' << n;
        ASSERT_EQ(integer_of(divisor(mpz_class(-x))), modulo(-x, n)) << x << ' ' << n;
      }
    }
    const mpz_class longest = random_below(power_of_two(150'000));
    ASSERT_EQ(integer_of(divisor(longest)), longest % n) << n;
  }
}

}  // namespace
}  // namespace pmns::test
