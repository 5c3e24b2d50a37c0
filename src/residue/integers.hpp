// Lanes modulo one prime m, on IFMA. Only a lane's low 52 bits count, and a reduction divides by
// 2^52. The lemmas are those of docs/internals/residue.md, and residue/ranges.hpp has their ranges.
#pragma once
#include "residue/layout.hpp"
#include "simd/ifma.hpp"

// In the portable form, each operation that multiplies is one call for all eight lanes.
#if defined(__AVX512IFMA__)
#define PMNS_WHOLE PMNS_INLINE
#else
#define PMNS_WHOLE PMNS_NOINLINE
#endif

namespace pmns::detail::PMNS_TARGET {

template <int Base>
class IntegerLanes {
 public:
  using Vector = Octet;
  using Integers = Octet;
  static constexpr residue::Number kNumber = residue::Number::integer;
  static constexpr int kWidth = kOctet;

  /// A sum of products: low + high * 2^52, where `low` starts at 2^52 - 1 to round its carry up.
  struct Sum {
    Octet low = octet_of(kMask52);
    Octet high = octet_of(0);

    PMNS_WHOLE void add(const Octet& a, const Octet& b) {
      low = add_low(low, a, b);
      high = add_high(high, a, b);
    }
    /// Adds its value to a digit of residue::row_digit_bits bits, and to the next.
    PMNS_INLINE void add_digits_to(Octet& digit, Octet& next) const {
      digit = digit + low - octet_of(kMask52);
      next = next + high;
    }
  };

  /// Takes the prime's tables.
  PMNS_INLINE explicit IntegerLanes(const Word* tables)
      : prime_(*reinterpret_cast<const residue::PrimeConstants*>(tables)) {}

  static PMNS_INLINE Octet all(const Word* x) { return octet_of(load<std::uint64_t>(x)); }
  static PMNS_INLINE Octet of_integers(const Word* x) { return load<Octet>(x); }

  [[nodiscard]] PMNS_INLINE Octet lifted(const Octet& x, int times) const {
    return x + multiple(times);
  }

  /// Lemma 1.
  [[nodiscard]] PMNS_WHOLE Octet shrunk(const Octet& x) const {
    if constexpr (Base == 0) return x + look_up(load<Octet>(prime_.shrinking), x >> kBits);
    return add_low(x, add_high(octet_of(0), x, octet_of(1U << (52 - kBits))), multiple(-1));
  }
  template <bool Subtract>
  [[nodiscard]] PMNS_WHOLE Octet combined(const Octet& a, const Octet& b) const {
    const Octet mask = octet_of(kMask52);
    const Octet x = Subtract ? lifted(a & mask, 8) - (b & mask) : (a & mask) + (b & mask);
    return add_low(x, x >> kBits, multiple(-1));
  }

  /// Lemma 2, which is Shoup's product: x times a constant, and a butterfly on such a product.
  [[nodiscard]] PMNS_INLINE Octet scaled(const Octet& x, const Word* factor) const {
    return add_scaled(octet_of(0), x, factor);
  }
  PMNS_WHOLE void rotate(Octet& x, Octet& y, const Word* factor) const {
    const Octet twice = x + x;
    x = add_scaled(x, y, factor);
    y = twice - x;
  }

  /// Lemma 3, which is Montgomery's reduction. It takes a sum that started as this one.
  static PMNS_INLINE Sum sum() { return {}; }
  [[nodiscard]] PMNS_WHOLE Octet reduced(const Sum& sum) const {
    const Octet inverse = all(&prime_.inverse);
    return add_high(sum.high + (sum.low >> 52), add_low(inverse, sum.low, inverse), multiple(1));
  }
  [[nodiscard]] PMNS_INLINE Octet product(const Octet& a, const Octet& b) const {
    Sum sum;
    sum.add(a, b);
    return reduced(sum);
  }

  /// Lemma 4: a coefficient's term for this prime, and that over m added to an estimate. The
  /// estimate starts at a half, and the first prime's term gives way to what the others leave.
  [[nodiscard]] PMNS_INLINE Octet term(const Octet& x, const Word* factor) const {
    return add_scaled(all(&prime_.term_lift), x, factor);
  }
  static PMNS_INLINE Octet no_shares() {
    return octet_of((1UL << (residue::kShareBits - 1)) + residue::kTieShift);
  }
  [[nodiscard]] PMNS_WHOLE Octet add_share(const Octet& shares, const Octet& term) const {
    return add_high(shares, term, all(&prime_.share));
  }
  [[nodiscard]] PMNS_WHOLE Octet centred(const Octet& term, const Octet& shares) const {
    return add_low(octet_of(0) - term, shares >> residue::kShareBits, multiple(1));
  }

 private:
  static constexpr int kBits = residue::kPrimeBits[Base];

  [[nodiscard]] PMNS_INLINE Octet multiple(int times) const {
    return all(&prime_.multiples[residue::kMaxLift + times]);
  }
  // The quotient is added to x, which saves a register. The constant has m added to make up for it.
  [[nodiscard]] PMNS_WHOLE Octet add_scaled(const Octet& sum, const Octet& x,
                                            const Word* factor) const {
    const Octet low = add_low(sum, x, load<Octet>(factor));
    return add_low(low, add_high(x, x, load<Octet>(factor + kOctet)), multiple(-1));
  }

  const residue::PrimeConstants& prime_;
};

}  // namespace pmns::detail::PMNS_TARGET
