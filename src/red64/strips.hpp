// The two dense matrices of red64/streamed.hpp, and the loops that read them.
//
// Both come from the second-level cache, and that sets the pace. So an entry takes only 18 bytes,
// and the arithmetic that would stand idle works on a Toeplitz product, the *rider*.
//
// A *strip* is one vector of columns, from the first row to the last:
//   of G'  a word for each entry, and then the constant of `PairedRows`;
//   of G   a double for each entry, and then the remainders, in 16 bits and four rows to a lane.
#pragma once
#include "red64/width.hpp"
#include "simd/shorts.hpp"

namespace pmns::detail::PMNS_TARGET {

/// Rows, or columns, from `first` up to `last`.
struct Span {
  int first;
  int last;
};

/// Finds the vectors of a matrix whose strips each hold `vectors`.
struct Strips {
  Word* data;
  int vectors;

  static PMNS_INLINE int rows(int n) {
    return (n + kShortsPerLane - 1) / kShortsPerLane * kShortsPerLane;
  }
  static PMNS_INLINE Strips of_inverse(const Word* data, int n) {
    return {const_cast<Word*>(data), rows(n) + 1};
  }
  static PMNS_INLINE Strips of_basis(const Word* data, int n) {
    return {const_cast<Word*>(data), rows(n) + rows(n) / kShortsPerLane};
  }

  /// `column` is a multiple of kLanes.
  [[nodiscard]] PMNS_INLINE Word* at(int vector, int column) const {
    return data + std::ptrdiff_t{column} * vectors + std::ptrdiff_t{vector} * kLanes;
  }
};

/// Winograd's inner product, modulo 2^64: x0 m0 + x1 m1 = (x0 + m1)(x1 + m0) - m0 m1 - x0 x1. It
/// halves the 64-bit multiplications, which most CPUs build from three. The sum of the m0 m1 is a
/// column's constant, and that of the x0 x1 is the same for all columns.
struct PairedRows {
  using Lanes = Bits;
  static constexpr int kSpareRegisters = kLanes == 8 ? 2 : 6;
  using Halves = std::uint32_t __attribute__((vector_size(8 * kLanes)));

  Bits sum;
  Halves cross{};

  // With AVX2, one product of 32-bit lanes gives both cross terms.
  PMNS_INLINE void add(Bits x0, Bits x1, Bits m0, Bits m1) {
    if constexpr (kLanes == 4) {
      const auto y = as<Halves>(x1 + m0);
#define PMNS_CROSSED(lane) y[2 * (lane) + 1], y[2 * (lane)]
      sum += mul_unsigned_halves(x0 + m1, as<Bits>(y));
      cross += as<Halves>(x0 + m1) * Halves{PMNS_EACH_LANE(PMNS_CROSSED)};
    } else {
      sum += (x0 + m1) * (x1 + m0);
    }
  }
  [[nodiscard]] PMNS_INLINE Bits total() const {
    return sum + (as<Bits>(cross) << 32) + (as<Bits>(cross) >> 32 << 32);
  }

  /// Lanes whose total is the sum of the x0 x1 in a vector of x.
  static PMNS_INLINE Bits pair_products(Words x) {
#define PMNS_PARTNER(lane) ((lane) % 2 == 0 ? (lane) + 1 : kLanes)
    return as<Bits>(x) * as<Bits>(PMNS_SHUFFLE(x, Words{}, PMNS_EACH_LANE(PMNS_PARTNER)));
  }
};

struct RealRows {
  using Lanes = Reals;
  static constexpr int kSpareRegisters = 0;

  Reals sum;

  PMNS_INLINE void add(Reals x0, Reals x1, Reals m0, Reals m1) {
    sum = mul_add(x1, m1, mul_add(x0, m0, sum));
  }
  [[nodiscard]] PMNS_INLINE Reals total() const { return sum; }
};

/// sums += x * matrix, in the ring of the rows
struct DenseProduct {
  Word* sums;
  const Word* x;
  Strips matrix;
};

/// sums[j] += the sum of x[i] * t[j - i], in doubles
struct Rider {
  Word* sums;
  const Word* x;
  const Word* t;
};

inline constexpr int kWidestStripTile = kRegisters >= 32 ? 6 : 3;

/// Both products, over an even count of rows and Vectors strips.
template <class Rows, int Vectors>
PMNS_NOINLINE void stream_tile(const DenseProduct& dense, const Rider& rider, Span rows,
                               int column) {
  using Lanes = typename Rows::Lanes;
  // Whether there are registers for two of the rider's rows
  constexpr bool kKeepsRows = 4 * Vectors + 4 + Rows::kSpareRegisters <= kRegisters;
  Word* const dense_sums = dense.sums + column;
  Word* const rider_sums = rider.sums + column;
  Rows sums[static_cast<std::size_t>(Vectors)];
  RealRows riding[static_cast<std::size_t>(Vectors)];
  PMNS_UNROLL
  for (int j = 0; j < Vectors; ++j) {
    sums[j].sum = load<Lanes>(dense_sums + j * kLanes);
    riding[j].sum = load<Reals>(rider_sums + j * kLanes);
  }
  const Word* x = dense.x + rows.first;
  View strips{dense.matrix.at(rows.first, column), std::ptrdiff_t{dense.matrix.vectors} * kLanes};

  // The dense rows come in order. The rider's come kLanes apart, since each is then the one before
  // it moved along by a vector, and takes one unaligned load.
  for (int start = rows.first; start < rows.first + kLanes && start < rows.last; start += 2) {
    View t = input(rider.t + column - start, kLanes);
    auto even = Stack<Vectors, Reals>::read(t, 0);
    auto odd = Stack<Vectors, Reals>::read(t, -1);
    for (int i = start;;) {
      const auto x0 = broadcast<Lanes>(x);
      const auto x1 = broadcast<Lanes>(x + 1);
      const auto a0 = broadcast<Reals>(rider.x + i);
      const auto a1 = broadcast<Reals>(rider.x + i + 1);
      PMNS_UNROLL
      for (int j = 0; j < Vectors; ++j) {
        sums[j].add(x0, x1, load<Lanes>(strips.at(j, 0)), load<Lanes>(strips.at(j, kLanes)));
        if constexpr (kKeepsRows) {
          riding[j].add(a0, a1, even.plane[j], odd.plane[j]);
        } else {
          riding[j].add(a0, a1, load<Reals>(t.at(j, 0)), load<Reals>(t.at(j, -1)));
        }
      }
      x += 2;
      strips = strips.from(2 * kLanes);
      i += kLanes;
      if (i >= rows.last) break;
      t = t.from(-kLanes);
      if constexpr (kKeepsRows) {
        PMNS_UNROLL
        for (int j = Vectors - 1; j > 0; --j) {
          even.plane[j] = even.plane[j - 1];
          odd.plane[j] = odd.plane[j - 1];
        }
        even.plane[0] = load<Reals>(t.at(0, 0));
        odd.plane[0] = load<Reals>(t.at(0, -1));
      } else {
        asm("" : "+r"(t.data));  // Otherwise the compiler keeps them all the same, and spills.
      }
    }
  }
  PMNS_UNROLL
  for (int j = 0; j < Vectors; ++j) {
    store(dense_sums + j * kLanes, sums[j].total());
    store(rider_sums + j * kLanes, riding[j].total());
  }
}

/// Remainders of q, each 256 * high + low, so that no sum of products passes 32 bits.
struct CutRemainders {
  char* high;
  char* low;

  PMNS_INLINE void set(int i, Words q) const {
    const Words wide = OneWord::whole_remainder(q);
    const Words remainder = (wide & 0xffff) + (wide >> 16);
    const std::size_t at = static_cast<std::size_t>(i) * sizeof(std::int16_t);
    store(high + at, __builtin_convertvector(remainder >> 8, QuarterWords));
    store(low + at, __builtin_convertvector(remainder & 0xff, QuarterWords));
  }
};

/// sums += q * G on the remainders, over Vectors strips. See "Streamed" in
/// docs/internals/bounds.md.
template <int Vectors>
PMNS_NOINLINE void remainder_tile(Word* sums, const CutRemainders& q, Strips basis, int rows,
                                  int column) {
  Stack<Vectors, Ints> high{};
  Stack<Vectors, Ints> low{};
  const View strips{basis.at(rows, column), std::ptrdiff_t{basis.vectors} * kLanes};
  PMNS_ROLLED
  for (int i = 0; i < rows / kShortsPerLane; ++i) {
    const auto q_high = broadcast<Shorts>(reinterpret_cast<const Word*>(q.high) + i);
    const auto q_low = broadcast<Shorts>(reinterpret_cast<const Word*>(q.low) + i);
    PMNS_UNROLL
    for (int j = 0; j < Vectors; ++j) {
      const auto entries = held(load<Shorts>(strips.at(j, i * kLanes)));
      high.plane[j] += mul_pairs(q_high, entries);
      low.plane[j] += mul_pairs(q_low, entries);
    }
  }
  PMNS_UNROLL
  for (int j = 0; j < Vectors; ++j) {
    Word* sum = sums + column + j * kLanes;
    store(sum, load<Reals>(sum) +
                   small_to_reals(add_pairs(high.plane[j]) * 256 + add_pairs(low.plane[j])));
  }
}

template <int Vectors, class Visit>
PMNS_INLINE void visit_tile(int vectors, int column, Visit visit) {
  if constexpr (Vectors > 1) {
    if (vectors < Vectors) return visit_tile<Vectors - 1>(vectors, column, visit);
  }
  visit.template operator()<Vectors>(column);
}

/// Calls visit<vectors>(column) for the fewest tiles. They are even, since a narrow one is slow.
template <class Visit>
PMNS_INLINE void each_tile(Span columns, Visit visit) {
  int left = (columns.last - columns.first) / kLanes;
  for (int tiles = (left + kWidestStripTile - 1) / kWidestStripTile; tiles > 0; --tiles) {
    const int vectors = (left + tiles - 1) / tiles;
    visit_tile<kWidestStripTile>(vectors, columns.last - left * kLanes, visit);
    left -= vectors;
  }
}

}  // namespace pmns::detail::PMNS_TARGET
