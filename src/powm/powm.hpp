// Powers of integers, and batches of them: in lanes where those win, and one at a time elsewhere.
#pragma once
#include "integer/lanes/lanes.hpp"

namespace pmns::detail {

/// pmns::powm on GMP's own types, so that the C form copies nothing. r may be any of the others.
void powm(mpz_ptr r, mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr modulus);

/// The same where a back end is faster than GMP, for an exponent that is not negative and a modulus
/// that is not zero. Elsewhere it returns false.
bool power_by_backend(mpz_ptr r, mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr modulus);

[[noreturn]] inline void refuse_negative_exponent() {
  refuse("the exponent is negative and the base has no inverse");
}

/// One of a batch. The plan depends only on the lengths, and on whether the modulus is odd.
struct Power {
  LimbSpan modulus;
  LimbSpan exponent;
  bool may_use_lanes = true;
};

/// The kind of arithmetic whose powers are about as fast as this back end's.
Kind kind_as_rival(const Backend& backend);

/// Whether lanes are worth a thought, beside this back end for one power at a time.
bool has_rival_in_lanes(const Backend& backend);

/// How many tenths as fast full lanes are as that back end, or 0.
std::size_t tenths_gained_by_lanes(const Backend& backend);

/// value(i) for each index of a group.
template <class Value>
auto per_lane(std::span<const std::size_t> group, const Value& value) {
  std::vector<decltype(value(0))> values(group.size());
  std::ranges::transform(group, values.begin(), value);
  return values;
}

/// The indices of a batch's powers, in groups. One that stands alone does not run in lanes.
class PowerGroups {
 public:
  using Group = std::span<const std::size_t>;

  /// `rival` is the kind of arithmetic that does a power alone.
  PowerGroups(std::vector<Power> powers, const Features& features, Kind rival, Threads threads);

  [[nodiscard]] std::size_t count() const { return starts_.size() - 1; }
  Group operator[](std::size_t k) const {
    return {&order_[starts_[k]], starts_[k + 1] - starts_[k]};
  }
  /// Calls body(k, group k) for each, on the threads, with the default rounding and a wiped stack.
  void for_each(const std::function<void(std::size_t k, Group group)>& body) const;

  /// The arithmetic for a group, and its exponents.
  [[nodiscard]] std::unique_ptr<Backend> lanes_for(Group group) const {
    return lane_backend(per_lane(group, [&](std::size_t i) { return powers_[i].modulus; }),
                        features_);
  }
  [[nodiscard]] std::vector<LimbSpan> exponents_of(Group group) const {
    return per_lane(group, [&](std::size_t i) { return powers_[i].exponent; });
  }
  /// The powers of a group in constant time, from base(i), which may have any length.
  [[nodiscard]] std::vector<Limbs> in_lanes(Group group,
                                            const std::function<Limbs(std::size_t i)>& base) const;

 private:
  std::vector<Power> powers_;
  Features features_;
  Threads threads_;
  std::vector<std::size_t> order_;
  std::vector<std::size_t> starts_{0};
  std::size_t most_limbs_ = 0;  ///< of a modulus
};

}  // namespace pmns::detail
