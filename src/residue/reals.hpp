// Lanes modulo one prime m, in doubles that hold integers. They need a fused multiply-add, and
// rounding to nearest. The members are those of residue/integers.hpp.
#pragma once
#include "residue/layout.hpp"
#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {

template <int Base>
class RealLanes {
 public:
  using Vector = Reals;
  using Integers = Words;
  static constexpr residue::Number kNumber = residue::Number::real;
  static constexpr int kWidth = kLanes;

  /// A sum of products: low + high, less an anchor that fixes where `high` is rounded.
  struct Sum {
    Reals high = splat(kAnchor);
    Reals low = splat(-0.0);  // which the compiler need not add

    PMNS_INLINE void add(Reals a, Reals b) {
      const Reals next = mul_add(a, b, high);
      low += mul_add(a, b, high - next);
      high = next;
    }
    PMNS_INLINE void add_digits_to(Words& digit, Words& next) const {
      constexpr int kShift = residue::kPrimeBits[Base] - residue::row_digit_bits(kNumber);
      digit += as<Words>(low + kRounder) - kRounderBits;
      next += (as<Words>(high) - as<Word>(kAnchor)) << kShift;
    }
  };

  PMNS_INLINE explicit RealLanes(const Word* tables)
      : RealLanes(*reinterpret_cast<const residue::PrimeConstants*>(tables)) {}

  static PMNS_INLINE Reals all(const Word* x) { return splat(load<double>(x)); }
  static PMNS_INLINE Reals of_integers(const Word* x) { return small_to_reals(load<Words>(x)); }

  [[nodiscard]] PMNS_INLINE Reals lifted(Reals x, int times) const {
    return mul_add(splat(1.0 * times), modulus_, x);
  }

  [[nodiscard]] PMNS_INLINE Reals shrunk(Reals x) const {
    return mul_sub(nearest(x, inverse_), modulus_, x);
  }
  template <bool Subtract>
  [[nodiscard]] PMNS_INLINE Reals combined(Reals a, Reals b) const {
    return shrunk(Subtract ? a - b : a + b);
  }

  [[nodiscard]] PMNS_INLINE Reals scaled(Reals x, const Word* factor) const {
    return less(x, load<Reals>(factor), nearest(x, load<Reals>(factor + kLanes)));
  }
  PMNS_INLINE void rotate(Reals& x, Reals& y, const Word* factor) const {
    const Reals t = scaled(y, factor);
    y = x - t;
    x += t;
  }

  /// Its anchor is kRounder times m, so it need not be taken off, and it rounds the quotient.
  [[nodiscard]] PMNS_INLINE Sum sum() const { return {all(&prime_.anchor)}; }
  [[nodiscard]] PMNS_INLINE Reals reduced(const Sum& sum) const {
    const Reals rest = mul_add(sum.low, inverse_, all(&prime_.anchor_error));
    return mul_sub(mul_add(sum.high, inverse_, rest), modulus_, sum.high) + sum.low;
  }
  [[nodiscard]] PMNS_INLINE Reals product(Reals a, Reals b) const {
    return less(a, b, nearest(a * b, inverse_));
  }

  [[nodiscard]] PMNS_INLINE Reals term(Reals x, const Word* factor) const {
    return scaled(x, factor);
  }
  static PMNS_INLINE Reals no_shares() {
    return splat(1.0 * residue::kTieShift / (Word{1} << residue::kShareBits));
  }
  [[nodiscard]] PMNS_INLINE Reals add_share(Reals shares, Reals term) const {
    return mul_add(term, inverse_, shares);
  }
  [[nodiscard]] PMNS_INLINE Reals centred(Reals term, Reals shares) const {
    return mul_add(shares + kRounder - kRounder, modulus_, -term);
  }

 private:
  static constexpr double kAnchor = kRounder * (Word{1} << residue::kPrimeBits[Base]);

  PMNS_INLINE explicit RealLanes(const residue::PrimeConstants& prime)
      : prime_(prime),
        modulus_(all(&prime.multiples[residue::kMaxLift + 1])),
        inverse_(all(&prime.inverse)) {}

  // The integer nearest to a * b.
  static PMNS_INLINE Reals nearest(Reals a, Reals b) {
    return mul_add(a, b, splat(kRounder)) - kRounder;
  }
  // a * b - quotient * m, exactly.
  [[nodiscard]] PMNS_INLINE Reals less(Reals a, Reals b, Reals quotient) const {
    const Reals high = a * b;
    return mul_sub(quotient, modulus_, high) - mul_sub(a, b, high);
  }

  const residue::PrimeConstants& prime_;
  Reals modulus_;
  Reals inverse_;
};

}  // namespace pmns::detail::PMNS_TARGET
