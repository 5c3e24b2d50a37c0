// What the residue method's kernels and the code that builds their tables agree on.
//
// An element is n values for each prime of the first base, and then for each of the second.
#pragma once
#include "simd/word.hpp"

namespace pmns::detail::residue {

/// A degree n, and the count of primes in each base.
struct Size {
  int n;
  int primes;
};

/// The sizes that have kernels, quickest first. Each holds more bits than those before it.
inline constexpr Size kSizes[] = {{16, 2}, {16, 3}, {16, 4}, {24, 3}, {32, 3}, {48, 3},
                                  {64, 3}, {48, 4}, {96, 3}, {96, 4}, {128, 4}};
/// Without AVX-512 its 16 vectors to a prime spill, and the next size is 8% faster on Zen 3.
inline constexpr int kWideDegree = 64;
inline constexpr int kSizeCount = sizeof kSizes / sizeof(Size);
inline constexpr int kMaxPoints = 128;
inline constexpr int kMaxPrimes = 4;

/// The primes of each base are less than 2^kPrimeGapBits below these powers of two. The first base
/// is phi, so it is as large as the lanes allow. The second leaves them room instead.
inline constexpr int kPrimeBits[] = {49, 47};
inline constexpr int kPrimeGapBits = 30;

/// What a lane holds: the low 52 bits of an integer, or a double.
enum class Number { integer, real };

/// An integer that has been shrunk is this many times the prime, and up to once more.
inline constexpr int kShrunkLift[] = {3, 0};

/// A sum may be lifted, or lowered, by up to this many times the prime.
inline constexpr int kMaxLift = 32;

/// An excess is estimated in units of 2^-kShareBits.
inline constexpr int kShareBits = 46;
/// The estimate starts at this many, so that the tie in its rounding is at no simple fraction.
/// Moduli of special form do meet 1/2, where targets could disagree. It is 2^22 over the golden
/// ratio's square, and with the estimate's own error stays below 2^-kExcessBits.
inline constexpr Word kTieShift = 1602081;
inline constexpr int kExcessBits = 24;

/// Conversions add up this many rows of a table at a time, so their count is a multiple of it.
inline constexpr int kRowsAtOnce = 8;

/// A sum of products takes this many terms between two reductions of its lanes.
inline constexpr int kTermsAtOnce = 7;

/// The bits in a digit of the rows that an export adds up.
constexpr int row_digit_bits(Number number) { return number == Number::integer ? 52 : 44; }

/// An integer is imported in digits, each of which is cut into pieces of at most this many bits.
inline constexpr int kPieceBits = 47;

/// The constants of one prime m, each as a lane holds it.
struct alignas(64) PrimeConstants {
  Word shrinking[kLine];             ///< (kShrunkLift - i) * m, which is read as one vector
  Word multiples[2 * kMaxLift + 1];  ///< (i - kMaxLift) * m
  Word inverse;                      ///< -1 / m modulo 2^52, or the double nearest to 1 / m
  Word anchor;                       ///< In doubles, 1.5 * 2^52 * m
  Word anchor_error;                 ///< and 1.5 * 2^52 less that times `inverse`
  Word share;                        ///< 2^(52 + kShareBits) / m, rounded down
  Word term_lift;                    ///< m for the second prime of a base, and otherwise 0
  Word pieces[kMaxPrimes];           ///< The weights of the pieces of an imported digit
};

/// A *factor* is a vector of constants, and then one of their ratios to the prime.
inline constexpr int kFactorVectors = 2;

/// Where the tables of one prime start, in words from its PrimeConstants.
struct Offsets {
  int twiddles;  ///< factors
  int terms;     ///< factors, which turn the output of the inverse transform into terms
  int zero;      ///< -1 / M as factors in the first base, and M as constants in the second
  int joins;     ///< for each vector of coefficients, constants for each prime of the other base
  int end;       ///< and the start of the next prime
};

constexpr Offsets offsets_of(Size size, int twiddle_words) {
  const int twiddles = sizeof(PrimeConstants) / sizeof(Word);
  const int terms = twiddles + (kFactorVectors * twiddle_words + kLine - 1) / kLine * kLine;
  const int zero = terms + kFactorVectors * size.n;
  const int joins = zero + kFactorVectors * size.n;
  return {twiddles, terms, zero, joins, joins + size.primes * size.n};
}

/// The order in which a target's transforms keep their entries, and the twiddles that they need.
struct Order {
  int lanes;
  int twiddle_count;
  /// For each twiddle, a byte for each lane: its exponent of a primitive n-th root of unity.
  std::uint64_t twiddles[kMaxPoints];
  /// The forward transform gives, in place i, the sum over j of entry j times that root to the
  /// power coefficient[j] * value[i]. The inverse one is the same with the two exchanged.
  std::uint8_t coefficient[kMaxPoints];
  std::uint8_t value[kMaxPoints];
};

}  // namespace pmns::detail::residue
