// The one-word multiplication for small n and E = X^N - lambda, in integer lanes and unrolled.
//
// Low words wrap. The division by 2^64 is exact, so it is enough to know the dividend to within
// 2^63: words are cut in halves, and the products of two low halves are left out. See "Halves" in
// docs/internals/bounds.md, which red64/small.cpp checks.
#pragma once
#include "red64/kernels.hpp"
#include "red64/scalar.hpp"
#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {

constexpr std::size_t extent(int count) { return static_cast<std::size_t>(count); }

/// With `Rotations`, q is a * (b * M'), which a reaches through one product and not two.
template <int N, bool Rotations>
class HalvesMultiplier {
 public:
  static void multiply(Word* r, const Word* a, const Word* b, const void* constants) {
    const auto& system = *static_cast<const HalvesSystem*>(constants);
    const auto inverse = [&](auto visit) PMNS_LAMBDA {
      each_entry([&](int i, int j) PMNS_LAMBDA {
        visit(i, j, load<Words>(system.rows[i].inverse + j * kLanes));
      });
    };
    const Toeplitz matrix = Toeplitz::of(b, system.lambda);

    scalar::Wide last = 0;
    if constexpr (kHasLast) {
      PMNS_UNROLL
      for (int i = 0; i < N; ++i) last += scalar::product(a[i], b[N - 1 - i]);
    }

    // Both the low words of a * b and q itself pass through memory, to be broadcast.
    alignas(64) Word low[extent(kRoom)];
    if constexpr (Rotations) {
      low_product(low, b, inverse);
    } else {
      low_product(low, a, matrix);
      if constexpr (kHasLast) low[N - 1] = static_cast<Word>(last);
      in_memory(low);
    }
    alignas(64) Word a_halves[extent(kRoom)];
    PMNS_UNROLL
    for (int j = 0; j < kRoom; j += kLanes) store(a_halves + j, halves_of(load<Words>(a + j)));
    in_memory(a_halves);

    alignas(64) Word q[extent(kRoom)];
    if constexpr (Rotations) {
      low_product(q, a, Toeplitz::of(low, system.lambda), kFlip);
    } else {
      low_product(q, low, inverse, kFlip);
      if constexpr (kHasLast) q[N - 1] = last_quotient(low, system) ^ kFlip;
    }
    in_memory(q);

    // The high part of a * b fills the time that q takes to arrive.
    Sums c[extent(kVectors)] = {};
    matrix.in_halves()([&](int i, int j, Words entry) PMNS_LAMBDA {
      c[j].add(a_halves + i, as<Bits>(entry) >> 32, as<Bits>(entry));
    });

    // The dividend is high_high * 2^61 + (high_low + rest) * 2^32 + low_high * 2^29.
    Sums s[extent(kVectors)] = {};
    Words rest[extent(kVectors)];
    each([&](int j) PMNS_LAMBDA {
      const Words sum = (as<Words>(c[j].high_low) >> 2) + (as<Words>(c[j].low_high) >> 2) +
                        as<Words>((c[j].high_high & 1) << 28) +
                        load<Words>(system.bias + j * kLanes);
      s[j].high_high =
          (c[j].high_high >> 1 | (c[j].high_high & kSign)) + as<Bits>(sum >> kBasisCut);
      rest[j] = sum & ((1 << kBasisCut) - 1);
    });
    each_entry([&](int i, int j) PMNS_LAMBDA {
      s[j].add(q + i, load<Bits>(system.rows[i].high + j * kLanes),
               load<Bits>(system.rows[i].low + j * kLanes));
    });
    if constexpr (kHasLast) {
      PMNS_UNROLL
      for (int i = 0; i < N; ++i) last += scalar::product(q[i] ^ kFlip, system.last_basis[i]);
      store(r + N - 1, Words{static_cast<Word>(last >> 64)});
    }
    each([&](int j) PMNS_LAMBDA {
      const Words sum = rest[j] + as<Words>(s[j].high_low) + (as<Words>(s[j].low_high) >> 3);
      const Words result = as<Words>(s[j].high_high + as<Bits>(sum >> kBasisCut)) >> 3;
#define PMNS_IS_USED(lane) (j * kLanes + (lane) < N ? -1 : 0)
      store(r + j * kLanes, result & Words{PMNS_EACH_LANE(PMNS_IS_USED)});
    });
    clear_padding(r);
  }

  /// In the vectors that `multiply` stores, so that no load waits for two stores.
  static void combine(Word* r, const Word* a, const Word* b, bool subtract,
                      const void* /*system*/) {
    PMNS_UNROLL
    for (int j = 0; j < kRoom; j += kLanes) {
      const auto x = load<Words>(a + j);
      const auto y = load<Words>(b + j);
      store(r + j, subtract ? x - y : x + y);
    }
    clear_padding(r);
  }

 private:
  // A last coefficient that would have a vector to itself goes to the idle scalar units.
  static constexpr bool kHasLast = N % kLanes == 1;
  static constexpr int kVectors = (N + kLanes - 2) / kLanes;
  static constexpr int kRoom = (N + kLanes - 1) / kLanes * kLanes;
  static_assert(!(Rotations && kHasLast));

  // With this bit flipped, the signed halves of q give q = high * 2^32 + low + 2^31.
  static constexpr Word kFlip = Word{1} << 31;
  static constexpr std::uint64_t kSign = std::uint64_t{1} << 63;

  using Halves = std::uint32_t __attribute__((vector_size(8 * kLanes)));

  // The matrix of a product by one polynomial x. Row i starts i lanes before x itself, which
  // lambda * x precedes.
  struct Toeplitz {
    Words diagonals[extent(2 * kVectors)];

    static PMNS_INLINE Toeplitz of(const Word* x, Word lambda) {
      const auto part = [&](int j) PMNS_LAMBDA { return load<Words>(x + j * kLanes); };
      const auto scaled = [&](Words y) PMNS_LAMBDA {
        return as<Words>(as<Bits>(y) * as<Bits>(splat(lambda)));
      };
      Toeplitz t;
      each([&](int j) PMNS_LAMBDA {
        t.diagonals[kVectors + j] = part(j);
        const int end = kHasLast ? j + 1 : j;
        t.diagonals[j] =
            scaled(shifted_back<kRoom - N>(end > 0 ? part(end - 1) : Words{}, part(end)));
      });
      return t;
    }

    [[nodiscard]] PMNS_INLINE Toeplitz in_halves() const {
      Toeplitz t;
      PMNS_UNROLL
      for (int j = 0; j < 2 * kVectors; ++j) t.diagonals[j] = halves_of(diagonals[j]);
      return t;
    }

    // Calls visit(i, j, vector j of row i). Rows that are a vector apart share their shifts.
    template <int Shift = 0, class Visit>
    PMNS_INLINE void operator()(Visit visit) const {
      PMNS_UNROLL
      for (int i = Shift; i < N; i += kLanes) {
        each([&](int j) PMNS_LAMBDA {
          const int at = kVectors + j - i / kLanes;
          visit(i, j, shifted_back<Shift>(diagonals[Shift > 0 ? at - 1 : at], diagonals[at]));
        });
      }
      if constexpr (Shift + 1 < kLanes) operator()<Shift + 1>(visit);
    }
  };

  // Sums of the products of halves.
  struct Sums {
    Bits high_high, high_low, low_high;

    PMNS_INLINE void add(const Word* x, Bits y_high, Bits y_low) {
      const auto half = [&](int byte) PMNS_LAMBDA {
        return as<Bits>(Halves{} + load<std::uint32_t>(reinterpret_cast<const char*>(x) + byte));
      };
      accumulate(high_high, mul_halves(half(4), y_high));
      accumulate(high_low, mul_halves(half(4), y_low));
      accumulate(low_high, mul_halves(half(0), y_high));
    }
  };

  // r = (x * matrix mod 2^64) ^ flip. Without a 64-bit multiplier, one product of 32-bit lanes
  // gives both cross terms.
  template <class Matrix>
  static PMNS_INLINE void low_product(Word* r, const Word* x, const Matrix& matrix, Word flip = 0) {
    Bits sum[extent(kVectors)] = {};
    Halves cross[extent(kVectors)] = {};
    matrix([&](int i, int j, Words entry) PMNS_LAMBDA {
      const auto factor = broadcast<Bits>(x + i);
      if constexpr (kLanes == 8) {
        accumulate(sum[j], factor * as<Bits>(entry));
      } else {
        accumulate(sum[j], mul_unsigned_halves(factor, as<Bits>(entry)));
        const auto h = as<Halves>(factor);
#define PMNS_SWAPPED(lane) h[2 * (lane) + 1], h[2 * (lane)]
        accumulate(cross[j], Halves{PMNS_EACH_LANE(PMNS_SWAPPED)} * as<Halves>(entry));
      }
    });
    each([&](int j) PMNS_LAMBDA {
      const auto both = as<Bits>(cross[j]);
      store(r + j * kLanes, as<Words>(sum[j] + (both << 32) + (both >> 32 << 32)) ^ flip);
    });
  }

  static PMNS_INLINE Word last_quotient(const Word* low, const HalvesSystem& system) {
    std::uint64_t sum = 0;
    PMNS_UNROLL
    for (int i = 0; i < N; ++i) {
      sum +=
          static_cast<std::uint64_t>(low[i]) * static_cast<std::uint64_t>(system.last_inverse[i]);
    }
    return static_cast<Word>(sum);
  }

  // The high half in the upper 32 bits, and the low half in the lower.
  static PMNS_INLINE Words halves_of(Words x) {
    constexpr std::uint64_t kHalf = 1 << (kOperandCut - 1);
    const Bits biased = as<Bits>(x) + kHalf;
    const Bits both =
        (biased << (32 - kOperandCut) & ~std::uint64_t{0xffffffff}) | (biased & (2 * kHalf - 1));
    return as<Words>(as<Halves>(both) - as<Halves>(Bits{} + kHalf));
  }

  // Left to itself, the compiler makes all the products first, and spills them.
  template <class Lanes>
  static PMNS_INLINE void accumulate(Lanes& sum, Lanes x) {
    sum = held(sum + x);
  }

  static PMNS_INLINE void clear_padding(Word* r) {
    if constexpr (kRoom % kLine != 0) store(r + kRoom, Words{});
  }

  // A broadcast from memory is the cheapest.
  static PMNS_INLINE void in_memory(Word (&x)[extent(kRoom)]) { asm("" : "+m"(x)); }

  template <class Visit>
  static PMNS_INLINE void each(Visit visit) {
    PMNS_UNROLL
    for (int j = 0; j < kVectors; ++j) visit(j);
  }

  template <class Visit>
  static PMNS_INLINE void each_entry(Visit visit) {
    PMNS_UNROLL
    for (int i = 0; i < N; ++i) each([&](int j) PMNS_LAMBDA { visit(i, j); });
  }
};

}  // namespace pmns::detail::PMNS_TARGET
