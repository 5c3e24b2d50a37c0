// The vector-matrix micro-kernels, written once for every ring. A Ring has:
//
//   Lanes, Scalar   the types that add its values
//   kChannels       how many independent products it runs side by side
//   kIn, kOut       the planes of an operand and of a result, in each channel
//   accumulate      sum += x * t, in one channel
//   kEntryBytes, read_entry, write_entry   one vector of a dense matrix, as it is packed
#pragma once
#include "simd/view.hpp"

namespace pmns::detail::PMNS_TARGET {

template <class Ring>
using Operand = Stack<Ring::kIn, typename Ring::Lanes>;
template <class Ring>
using Sum = Stack<Ring::kOut, typename Ring::Lanes>;
template <class Ring>
inline constexpr int kInPlanes = Ring::kChannels* Ring::kIn;
template <class Ring>
inline constexpr int kOutPlanes = Ring::kChannels* Ring::kOut;

/// Width vectors of sums, held in registers.
template <class Ring, int Width>
struct Tile {
  Sum<Ring> sums[static_cast<std::size_t>(Ring::kChannels)][static_cast<std::size_t>(Width)];

  template <class Visit>
  PMNS_INLINE void each(View out, Visit visit) {
    PMNS_UNROLL
    for (int c = 0; c < Ring::kChannels; ++c) {
      PMNS_UNROLL
      for (int j = 0; j < Width; ++j) visit(sums[c][j], out.from_plane(c * Ring::kOut), j * kLanes);
    }
  }
  PMNS_INLINE void start(View out, bool add) {
    if (add) {
      each(out, [](auto& sum, View from, int i) PMNS_LAMBDA { sum = Sum<Ring>::read(from, i); });
    } else {
      each(out, [](auto& sum, View, int) PMNS_LAMBDA { sum = {}; });
    }
  }
  PMNS_INLINE void write(View out) {
    each(out, [](auto& sum, View to, int i) PMNS_LAMBDA { sum.write(to, i); });
  }
};

template <class Ring>
PMNS_INLINE Operand<Ring> broadcast_entry(View x, int channel, int i) {
  Operand<Ring> entry;
  PMNS_UNROLL
  for (int k = 0; k < Ring::kIn; ++k) {
    entry.plane[k] = broadcast<typename Ring::Lanes>(x.at(channel * Ring::kIn + k, i));
  }
  return entry;
}

/// Rows of a Toeplitz matrix that are kLanes apart hold the same vectors, one place along. So Width
/// such rows take 2 Width - 1 vectors, and not Width^2. `diagonal(d)` gives them.
template <class Ring, int Width, class Diagonal>
PMNS_INLINE void add_diagonals(Tile<Ring, Width>& tile, int channel, View x, Diagonal diagonal) {
  Operand<Ring> entries[static_cast<std::size_t>(Width)];
  PMNS_UNROLL
  for (int i = 0; i < Width; ++i) entries[i] = broadcast_entry<Ring>(x, channel, i * kLanes);
  PMNS_UNROLL
  for (int d = 1 - Width; d < Width; ++d) {
    const Operand<Ring> vector = diagonal(d).held();
    PMNS_UNROLL
    for (int i = 0; i < Width; ++i) {
      if (i + d < 0 || i + d >= Width) continue;
      Sum<Ring>& sum = tile.sums[channel][i + d];
      Ring::accumulate(sum, entries[i], vector);
      sum = sum.held();  // Otherwise the compiler reorders integer sums, and spills.
    }
  }
}

template <class Ring, int Width>
PMNS_INLINE void add_toeplitz_rows(Tile<Ring, Width>& tile, View x, View t) {
  PMNS_UNROLL
  for (int c = 0; c < Ring::kChannels; ++c) {
    add_diagonals(tile, c, x, [&](int d) PMNS_LAMBDA {
      return Operand<Ring>::read(t.from_plane(c * Ring::kIn), d * kLanes);
    });
  }
}

template <class Ring, int Width>
PMNS_NOINLINE void toeplitz_tiles(View out, View x, View t, int size, bool add) {
  for (int column = 0; column < size; column += Width * kLanes) {
    Tile<Ring, Width> tile;
    tile.start(out.from(column), add);
    for (int row = 0; row < size; row += Width * kLanes) {
      PMNS_ROLLED
      for (int i = row; i < row + kLanes; ++i) {
        add_toeplitz_rows(tile, x.from(i), t.from(column - i));
      }
    }
    tile.write(out.from(column));
  }
}

/// The widest tile whose sums and broadcasts fit in the registers.
template <class Ring>
constexpr int widest_toeplitz_tile() {
  const int fit = (kRegisters - 1 - Ring::kIn) / (kOutPlanes<Ring> + Ring::kIn);
  return Ring::kIn > 1 ? 1 : fit < 8 ? fit : 8;
}

/// out[j] = (add ? out[j] : 0) + the sum of x[i] * t[j - i], for i and j below size.
template <class Ring, int Width = widest_toeplitz_tile<Ring>()>
PMNS_INLINE void toeplitz_leaf(View out, View x, View t, int size, bool add) {
  if constexpr (Width > 1) {
    if (static_cast<unsigned>(size) % (Width * kLanes) != 0) {
      toeplitz_leaf<Ring, Width - 1>(out, x, t, size, add);
      return;
    }
  }
  toeplitz_tiles<Ring, Width>(out, x, t, size, add);
}

/// A dense matrix is packed one vector of columns at a time, each from its first row to its last.
template <class Ring>
PMNS_INLINE std::ptrdiff_t packed_offset(int rows, int row, int column) {
  return (std::ptrdiff_t{column} / kLanes * rows + row) * Ring::kEntryBytes;
}

template <class Ring, int Width>
PMNS_INLINE void add_dense_rows(Tile<Ring, Width>& tile, View x, const char* matrix, int rows) {
  for (int i = 0; i < rows; ++i) {
    PMNS_UNROLL
    for (int c = 0; c < Ring::kChannels; ++c) {
      const Operand<Ring> entry = broadcast_entry<Ring>(x, c, i);
      PMNS_UNROLL
      for (int j = 0; j < Width; ++j) {
        const char* packed = matrix + packed_offset<Ring>(rows, i, j * kLanes);
        Ring::accumulate(tile.sums[c][j], entry, Ring::read_entry(packed, c));
      }
    }
  }
}

template <class Ring, int Width>
PMNS_NOINLINE void dense_tile(View out, View x, const char* matrix, int rows) {
  Tile<Ring, Width> tile;
  tile.start(out, false);
  add_dense_rows(tile, x, matrix, rows);
  tile.write(out);
}

/// out[j] = the sum of x[i] * matrix[i][j], for j from `first` up to `last`.
template <class Ring, int Width = (Ring::kIn > 1 ? kRegisters / 16 : 6)>
PMNS_INLINE void dense_product(View out, View x, const Word* matrix, int rows, int first,
                               int last) {
  for (; first + Width * kLanes <= last; first += Width * kLanes) {
    const char* bytes = reinterpret_cast<const char*>(matrix) + packed_offset<Ring>(rows, 0, first);
    dense_tile<Ring, Width>(out.from(first), x, bytes, rows);
  }
  if constexpr (Width > 1) {
    if (first < last) dense_product<Ring, Width - 1>(out, x, matrix, rows, first, last);
  }
}

}  // namespace pmns::detail::PMNS_TARGET
