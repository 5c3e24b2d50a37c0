// How large a lane's value can be after each operation: the lemmas of docs/internals/residue.md, as
// numbers. The compiler evaluates them for each kernel, so one that could overflow does not
// compile.
#pragma once
#include "residue/layout.hpp"

namespace pmns::detail::residue {

/// Values from low * m to high * m, for the lane's prime m. Both are small multiples of powers of
/// two, so doubles hold them exactly.
struct Range {
  double low;
  double high;

  friend constexpr Range operator+(Range a, Range b) { return {a.low + b.low, a.high + b.high}; }
  friend constexpr Range operator-(Range a, Range b) { return {a.low - b.high, a.high - b.low}; }
  friend constexpr Range operator+(Range a, int k) { return {a.low + k, a.high + k}; }
  /// The least range that holds both.
  friend constexpr Range operator|(Range a, Range b) {
    return {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
  }

  [[nodiscard]] constexpr bool within(Range outer) const {
    return low >= outer.low && high <= outer.high;
  }
  [[nodiscard]] constexpr double size() const { return -low > high ? -low : high; }
};

/// Stops the compiler if a condition of a lemma fails.
constexpr void require(bool condition) {
  if (!condition) __builtin_trap();
}

/// The lanes of one base.
class Lemmas {
 public:
  constexpr Lemmas(Number number, int base)
      : integers_(number == Number::integer), base_(base), span_(1 << (52 - kPrimeBits[base])) {}

  /// What a product, or `shrunk`, accepts.
  [[nodiscard]] constexpr Range factor() const { return {integers_ ? 0 : -span_, span_}; }
  /// What a sum may reach. Integers wrap, and doubles hold 53 bits.
  [[nodiscard]] constexpr bool holds(Range x) const { return integers_ || x.size() <= 2 * span_; }
  /// What an element holds.
  [[nodiscard]] constexpr Range stored() const {
    if (base_ == 0) return integers_ ? factor() : around(4);
    return integers_ ? Range{0, 2.25} : around(1);
  }

  /// Lemma 1: after the prime's multiple is taken off.
  [[nodiscard]] constexpr Range shrunk() const {
    return integers_ ? Range{0, 1 + kSlack} + kShrunkLift[base_] : around(0.5 + kSlack);
  }

  /// The same for a sum or a difference of elements.
  [[nodiscard]] constexpr Range combined() const {
    return shrunk() + (integers_ ? -kShrunkLift[base_] : 0);
  }

  /// Lemma 2: x times a constant.
  [[nodiscard]] constexpr Range scaled(Range x) const {
    require(x.within(factor()));
    return integers_ ? Range{0, up(1 + x.high / span_)} : around(up(0.5 + x.size() / span_ / 8));
  }
  /// The same for a twiddle, whose ratio is rounded up.
  [[nodiscard]] constexpr Range twiddled(Range x) const {
    return integers_ ? Range{1 - scaled(x).high, 1} : scaled(x);
  }

  /// The size of a product over m, in units of 2^52. `x` may be of the other base.
  [[nodiscard]] constexpr double by_constant(Range x) const {
    return product(x, integers_ ? Range{0, 1} : around(0.5));
  }
  [[nodiscard]] constexpr double product(Range x, Range y) const {
    require(x.within(factor()) && y.within(factor()));
    return x.size() * y.size() / span_;
  }

  /// Lemma 3: a sum of products of that total size, reduced.
  [[nodiscard]] constexpr Range reduced(double size) const {
    require(integers_ || size <= 0.49);
    return integers_ ? Range{0, up(1 + size)} : around(up(0.5 + size / 2) + kSlack);
  }

  /// The quotient's values: a times b, which is scaled first. Doubles round one product twice.
  [[nodiscard]] constexpr Range quotient() const {
    const double size = product(stored(), scaled(stored()));
    return integers_ ? reduced(size) : reduced(size) + around(up(size / 2));
  }
  /// What the second base accepts as the quotient's values.
  [[nodiscard]] constexpr Range extended_quotient() const {
    return integers_ ? factor() : around(16);
  }
  [[nodiscard]] constexpr Range result() const {
    return reduced(product(stored(), stored()) + by_constant(extended_quotient()));
  }

  /// Lemma 4: the size of the sum that joins the terms of a coefficient, from this base.
  [[nodiscard]] constexpr double terms(int primes) const {
    const Range term = scaled(factor());
    Range others = term + (integers_ ? 1 : 0);
    double size = by_constant(others);
    for (int k = 2; k < primes; ++k) {
      others = others + term;
      size += by_constant(term);
    }
    return size + by_constant(others + around(0.5 + kSlack));
  }

  /// Whether `combine`, `accumulate` and `spread` take and give what an element holds.
  [[nodiscard]] constexpr bool keeps_sums(int primes) const {
    const double piece = 1.0 / (1 << (kPrimeBits[base_] - kPieceBits)) + kSlack;
    const Range digit = reduced(primes * by_constant({0, piece}));
    const Range term = base_ == 0 ? combined() : stored();
    return combined().within(stored()) &&
           reduced(kTermsAtOnce * product(term, term)).within(stored()) &&
           stored().within(around(8)) &&
           reduced(kRowsAtOnce * product(digit, combined())).within(stored());
  }

 private:
  static constexpr double kSlack = 0x1p-8;

  static constexpr Range around(double radius) { return {-radius, radius}; }
  // Rounds up to a multiple of kSlack.
  static constexpr double up(double x) {
    const double down = static_cast<int>(x / kSlack) * kSlack;
    return down < x ? down + kSlack : down;
  }

  bool integers_;
  int base_;
  double span_;  ///< 2^52 over the power of two that the primes are just below
};

}  // namespace pmns::detail::residue
