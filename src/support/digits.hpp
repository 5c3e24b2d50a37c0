// Limbs to and from signed digits of any width below 63 bits, lowest first, in constant time.
#pragma once
#include "support/integers.hpp"
#include "support/limbs.hpp"

namespace pmns::detail {

/// Cuts an integer into digits in [-2^(bits - 1), 2^(bits - 1)).
class BalancedDigits {
 public:
  BalancedDigits(LimbSpan x, int bits) : x_(x), bits_(bits) {}

  std::int64_t next() {
    const std::int64_t sum = rest();
    first_ += index(bits_);
    carry_ = (sum + (std::int64_t{1} << (bits_ - 1))) >> bits_;
    return sum - (carry_ << bits_);
  }

  /// What the digits so far leave, if that fits in one.
  [[nodiscard]] std::int64_t rest() const {
    return static_cast<std::int64_t>(bits_at(x_, first_, index(bits_))) + carry_;
  }

 private:
  LimbSpan x_;
  int bits_;
  std::size_t first_ = 0;
  std::int64_t carry_ = 0;
};

/// Gives the low `count` limbs of the digits' value, in two's complement.
class DigitJoiner {
 public:
  DigitJoiner(std::size_t count, int bits) : limbs_(count), bits_(bits) {}

  void push(std::int64_t digit) {
    sum_ += Int128{digit} << shift_;
    shift_ += bits_;
    if (shift_ >= 64) take_limb();
  }

  Limbs finish() && {
    while (done_ < limbs_.size()) take_limb();
    return std::move(limbs_);
  }

 private:
  void take_limb() {
    if (done_ < limbs_.size()) limbs_[done_++] = static_cast<mp_limb_t>(sum_);
    sum_ >>= 64;
    shift_ -= 64;
  }

  Limbs limbs_;
  int bits_;
  std::size_t done_ = 0;
  Int128 sum_ = 0;
  int shift_ = 0;
};

}  // namespace pmns::detail
