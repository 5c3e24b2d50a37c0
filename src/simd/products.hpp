// The vector-matrix micro-kernels, written once for every ring.
#pragma once
#include <concepts>

#include "simd/view.hpp"

namespace pmns::detail::PMNS_TARGET {

/// How entries are multiplied and summed. A ring runs kChannels independent products side by side.
/// In each, an operand is kIn planes and a sum kOut, which add as `Lanes` or, singly, as `Scalar`.
template <class R>
concept Ring = requires(Stack<R::kOut, typename R::Lanes>& sum,
                        const Stack<R::kIn, typename R::Lanes>& x, char* packed,
                        const Words* planes, int channel) {
  requires R::kChannels >
  0 && sizeof(typename R::Scalar) == sizeof(Word);
  R::accumulate(sum, x, x);  // sum += the product, in one channel

  // One vector of a dense matrix, as it is packed.
  requires R::kEntryBytes % kLanes == 0;
  { R::read_entry(packed, channel) } -> std::same_as<Stack<R::kIn, typename R::Lanes>>;
  R::write_entry(packed, planes);
};

template <Ring R>
using Operand = Stack<R::kIn, typename R::Lanes>;
template <Ring R>
using Sum = Stack<R::kOut, typename R::Lanes>;
template <Ring R>
inline constexpr int kInPlanes = R::kChannels* R::kIn;
template <Ring R>
inline constexpr int kOutPlanes = R::kChannels* R::kOut;

/// A row of sums, held in registers.
template <Ring R, int Vectors>
struct Tile {
  Sum<R> sums[static_cast<std::size_t>(R::kChannels)][static_cast<std::size_t>(Vectors)];

  template <class Visit>
  PMNS_INLINE void each(View out, Visit visit) {
    PMNS_UNROLL
    for (int c = 0; c < R::kChannels; ++c) {
      PMNS_UNROLL
      for (int j = 0; j < Vectors; ++j) visit(sums[c][j], out.from_plane(c * R::kOut), j * kLanes);
    }
  }
  PMNS_INLINE void start(View out, bool add) {
    if (add) {
      each(out, [](auto& sum, View from, int i) PMNS_LAMBDA { sum = Sum<R>::read(from, i); });
    } else {
      each(out, [](auto& sum, View, int) PMNS_LAMBDA { sum = {}; });
    }
  }
  PMNS_INLINE void write(View out) {
    each(out, [](auto& sum, View to, int i) PMNS_LAMBDA { sum.write(to, i); });
  }
};

template <Ring R>
PMNS_INLINE Operand<R> broadcast_entry(View x, int channel, int i) {
  Operand<R> entry;
  PMNS_UNROLL
  for (int k = 0; k < R::kIn; ++k) {
    entry.plane[k] = broadcast<typename R::Lanes>(x.at(channel * R::kIn + k, i));
  }
  return entry;
}

/// Rows of a Toeplitz matrix that are kLanes apart hold the same vectors, one place along. So v
/// such rows of a tile of v vectors take 2v - 1 vectors, and not v^2. `diagonal(d)` gives them.
template <Ring R, int Vectors, class Diagonal>
PMNS_INLINE void add_diagonals(Tile<R, Vectors>& tile, int channel, View x, Diagonal diagonal) {
  Operand<R> entries[static_cast<std::size_t>(Vectors)];
  PMNS_UNROLL
  for (int i = 0; i < Vectors; ++i) entries[i] = broadcast_entry<R>(x, channel, i * kLanes);
  PMNS_UNROLL
  for (int d = 1 - Vectors; d < Vectors; ++d) {
    const Operand<R> vector = diagonal(d).held();
    PMNS_UNROLL
    for (int i = 0; i < Vectors; ++i) {
      if (i + d < 0 || i + d >= Vectors) continue;
      Sum<R>& sum = tile.sums[channel][i + d];
      R::accumulate(sum, entries[i], vector);
      sum = sum.held();  // Otherwise the compiler reorders integer sums, and spills.
    }
  }
}

template <Ring R, int Vectors>
PMNS_INLINE void add_toeplitz_rows(Tile<R, Vectors>& tile, View x, View t) {
  PMNS_UNROLL
  for (int c = 0; c < R::kChannels; ++c) {
    add_diagonals(tile, c, x, [&](int d) PMNS_LAMBDA {
      return Operand<R>::read(t.from_plane(c * R::kIn), d * kLanes);
    });
  }
}

template <Ring R, int Vectors>
PMNS_NOINLINE void toeplitz_tiles(View out, View x, View t, int size, bool add) {
  assert(size % (Vectors * kLanes) == 0);
  for (int column = 0; column < size; column += Vectors * kLanes) {
    Tile<R, Vectors> tile;
    tile.start(out.from(column), add);
    for (int row = 0; row < size; row += Vectors * kLanes) {
      // A narrow tile does little between branches. On Zen 3 they cost it up to a quarter,
      // depending on where the linker puts them. Eight rows at once would spill.
      constexpr int kRows = Vectors <= 2 && R::kIn == 1 && kLanes <= 4 ? kLanes : 1;
      PMNS_ROLLED
      for (int i = row; i < row + kLanes; i += kRows) {
        PMNS_UNROLL
        for (int k = 0; k < kRows; ++k) {
          add_toeplitz_rows(tile, x.from(i + k), t.from(column - i - k));
        }
      }
    }
    tile.write(out.from(column));
  }
}

/// The longest tile whose sums and broadcasts fit in the registers.
template <Ring R>
constexpr int longest_toeplitz_tile() {
  const int fit = (kRegisters - 1 - R::kIn) / (kOutPlanes<R> + R::kIn);
  return R::kIn > 1 ? 1 : fit < 8 ? fit : 8;
}

/// out[j] = (add ? out[j] : 0) + the sum of x[i] * t[j - i], for i and j below size.
template <Ring R, int Vectors = longest_toeplitz_tile<R>()>
PMNS_INLINE void toeplitz_leaf(View out, View x, View t, int size, bool add) {
  if constexpr (Vectors > 1) {
    if (static_cast<unsigned>(size) % (Vectors * kLanes) != 0) {
      toeplitz_leaf<R, Vectors - 1>(out, x, t, size, add);
      return;
    }
  }
  toeplitz_tiles<R, Vectors>(out, x, t, size, add);
}

/// A dense matrix is packed one vector of columns at a time, each from its first row to its last.
template <Ring R>
PMNS_INLINE std::ptrdiff_t packed_offset(int rows, int row, int column) {
  return (std::ptrdiff_t{column} / kLanes * rows + row) * R::kEntryBytes;
}

template <Ring R, int Vectors>
PMNS_INLINE void add_dense_rows(Tile<R, Vectors>& tile, View x, const char* matrix, int rows) {
  for (int i = 0; i < rows; ++i) {
    PMNS_UNROLL
    for (int c = 0; c < R::kChannels; ++c) {
      const Operand<R> entry = broadcast_entry<R>(x, c, i);
      PMNS_UNROLL
      for (int j = 0; j < Vectors; ++j) {
        const char* packed = matrix + packed_offset<R>(rows, i, j * kLanes);
        R::accumulate(tile.sums[c][j], entry, R::read_entry(packed, c));
      }
    }
  }
}

template <Ring R, int Vectors>
PMNS_NOINLINE void dense_tile(View out, View x, const char* matrix, int rows) {
  Tile<R, Vectors> tile;
  tile.start(out, false);
  add_dense_rows(tile, x, matrix, rows);
  tile.write(out);
}

/// out[j] = the sum of x[i] * matrix[i][j], for j from `first` up to `last`.
template <Ring R, int Vectors = (R::kIn > 1 ? kRegisters / 16 : 6)>
PMNS_INLINE void dense_product(View out, View x, const Word* matrix, int rows, int first,
                               int last) {
  for (; first + Vectors * kLanes <= last; first += Vectors * kLanes) {
    const char* bytes = reinterpret_cast<const char*>(matrix) + packed_offset<R>(rows, 0, first);
    dense_tile<R, Vectors>(out.from(first), x, bytes, rows);
  }
  if constexpr (Vectors > 1) {
    if (first < last) dense_product<R, Vectors - 1>(out, x, matrix, rows, first, last);
  }
}

}  // namespace pmns::detail::PMNS_TARGET
