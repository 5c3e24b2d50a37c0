// The work of an RSA key modulo one of its primes, and the check of that work.
#pragma once
#include <pmns/field.hpp>

#include "field/lane_batch.hpp"
#include "field/state.hpp"

namespace pmns::detail {

/// All of it takes constant time, but for whether a check fails.
class RsaHalf {
 public:
  /// x^d, and for a key whose public exponent is long, two products that vouch for it.
  struct Power {
    Limbs value;
    Buffer before{};
    Buffer after{};
  };

  RsaHalf(const Field& field, const mpz_class& d);

  [[nodiscard]] const Backend& backend() const { return *Access::state(field_).backend; }
  [[nodiscard]] LimbSpan prime() const { return limbs_in_place(field_.modulus()); }
  /// 1 / d modulo the prime less 1. The two halves agree on it if that is the public exponent.
  [[nodiscard]] const Limbs& inverse_exponent() const { return inverse_exponent_; }

  [[nodiscard]] PowerSize size() const {
    return power_size(Access::state(field_), exponent_.size());
  }
  [[nodiscard]] LanePower in_lane(Limbs x) const {
    return {std::move(x), exponent_, &field_.modulus()};
  }
  [[nodiscard]] Power power(LimbSpan x) const;
  /// Whether result^e = x.
  [[nodiscard]] Mask check(LimbSpan result, LimbSpan x, const mpz_class& e) const;

  /// The same two for any key, at a cost of about 6%.
  [[nodiscard]] Power vouched_power(LimbSpan x) const;
  [[nodiscard]] Mask check(LimbSpan result, LimbSpan x, const Power& power) const;

 private:
  Field field_;
  std::size_t bits_;
  Limbs exponent_;
  Limbs inverse_exponent_;
  Limbs sum_of_blocks_{0};
};

}  // namespace pmns::detail
