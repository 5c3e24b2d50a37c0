// A fixture that runs a test on every method.
#pragma once
#include "parameters/registry.hpp"
#include "tests/support.hpp"

namespace pmns::test {

inline std::vector<Method> every_method() {
  std::vector<Method> methods;
  for (const detail::MethodSpec* spec : detail::all_methods()) methods.push_back(spec->method);
  return methods;
}

/// Modulo a prime.
class OnEveryMethod : public testing::TestWithParam<Method> {
 protected:
  const bool is_pmns = detail::spec_of(GetParam()).kind == detail::Kind::pmns;
  const mpz_class p = named_prime(is_pmns ? "p256" : "modp768");

  [[nodiscard]] Field make_field(int threads = 1) const {
    if (is_pmns) return Field(generate(p, {.method = GetParam()}), {.threads = threads});
    return detail::tuned_field(p, {.threads = threads, .method = GetParam()},
                               {.emulate_ifma = true});
  }

  /// x as a sum, so that a method with room for that has an operand that is not reduced.
  static Element unreduced(const Field& field, const mpz_class& x) {
    Element sum = field.from_integer(x - 1);
    field.add(sum, sum, field.one());
    return sum;
  }
};

inline mpz_class random_bits(int bits) {
  return bits == 0 ? mpz_class(0)
                   : random_below(detail::power_of_two(bits)) | detail::power_of_two(bits - 1);
}

}  // namespace pmns::test
