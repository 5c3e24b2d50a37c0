// Montgomery's multiplication in every lane at once, one block of columns after another.
#pragma once
#include "integer/lanes/kernels.hpp"
#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {

/// How digits multiply and carry. `sum` points at a column, which the next one follows.
template <class D>
concept LaneDigits = requires(const D digits, typename D::Vector x, typename D::Vector* sum) {
  /// Adds x * x to the column, or its halves to that and the next.
  D::accumulate(sum, x, x);
  /// Returns the column's digit, and adds the rest to the next.
  x = digits.take_digit(sum);
  /// Returns the digit of q that clears the column, whose carry goes to the next.
  x = digits.clear(sum);
  /// Whether twice a digit is still a factor.
  D::kDoubles;
};

template <LaneDigits Digits, int Block>
class LaneMontgomery {
  using Vector = typename Digits::Vector;
  using Sums = Vector[static_cast<std::size_t>(2 * Block)];

 public:
  static constexpr LaneTile tile(decltype(LaneTile::mul) one_block = mul) {
    return {Block, mul, sqr, one_block};
  }

 private:
  static PMNS_INLINE const Vector* vectors(const Word* x) {
    return reinterpret_cast<const Vector*>(x);
  }
  static PMNS_INLINE Vector* vectors(Word* x) { return reinterpret_cast<Vector*>(x); }
  static PMNS_INLINE std::size_t bytes_of(const LaneSystem& system) {
    return sizeof(Vector) * static_cast<std::size_t>(system.blocks * Block);
  }

  // Adds block i of a times block column - i of b, for each i from `first` up to `last`.
  static PMNS_INLINE void add_tiles(Sums& sum, const Vector* a, const Vector* b, int column,
                                    int first, int last) {
    PMNS_ROLLED
    for (int block = first; block < last; ++block) {
      const Vector* x = a + block * Block;
      const Vector* y = b + (column - block) * Block;
      PMNS_UNROLL
      for (int i = 0; i < Block; ++i) {
        PMNS_UNROLL
        for (int j = 0; j < Block; ++j) Digits::accumulate(sum + i + j, x[i], y[j]);
      }
    }
  }

  // `add_product` adds one block of columns of a * b, in which blocks of a start at `first`. `q` is
  // room for a number.
  template <class Product>
  static PMNS_INLINE void reduce(Vector* r, Vector* q, const LaneSystem& system,
                                 Product add_product) {
    const Digits digits(system);
    const int blocks = system.blocks;
    const Vector* n = vectors(system.modulus);
    Sums sum = {};
    PMNS_ROLLED
    for (int column = 0; column < 2 * blocks; ++column) {
      const int first = column < blocks ? 0 : column - blocks + 1;
      if (first < blocks) add_product(sum, column, first);
      add_tiles(sum, q, n, column, first, column < blocks ? column : blocks);
      if (column < blocks) {
        PMNS_UNROLL
        for (int i = 0; i < Block; ++i) {
          const Vector digit = q[column * Block + i] = digits.clear(sum + i);
          PMNS_UNROLL
          for (int j = 1; j < Block; ++j) Digits::accumulate(sum + i + j, digit, n[j]);
        }
      } else {
        // No later column reads this block of an operand.
        PMNS_UNROLL
        for (int i = 0; i < Block; ++i)
          r[(column - blocks) * Block + i] = digits.take_digit(sum + i);
      }
      PMNS_UNROLL
      for (int i = 0; i < Block; ++i) {
        sum[i] = sum[Block + i];
        sum[Block + i] = Vector{};
      }
    }
  }

  static void mul(Word* r, const Word* a, const Word* b, const void* constants) {
    const auto& system = *static_cast<const LaneSystem*>(constants);
    auto* q = static_cast<Vector*>(__builtin_alloca_with_align(bytes_of(system), 512));
    reduce(vectors(r), q, system, [&](Sums& sum, int column, int first) PMNS_LAMBDA {
      add_tiles(sum, vectors(a), vectors(b), column, first, column - first + 1);
    });
  }

  // The terms below the diagonal count twice. Either one factor is doubled beforehand, or their sum
  // is doubled apart from what the columns already hold.
  static void sqr(Word* r, const Word* operand, const Word* /*b*/, const void* constants) {
    const auto& system = *static_cast<const LaneSystem*>(constants);
    auto* q = static_cast<Vector*>(__builtin_alloca_with_align(2 * bytes_of(system), 512));
    const Vector* a = vectors(operand);
    Vector* spare = q + system.blocks * Block;
    const Vector* twice = Digits::kDoubles ? spare : a;
    if constexpr (Digits::kDoubles) {
      for (int i = 0; i < system.blocks * Block; ++i) spare[i] = a[i] + a[i];
    }
    reduce(vectors(r), q, system, [&](Sums& sum, int column, int first) PMNS_LAMBDA {
      PMNS_UNROLL
      for (int i = 0; i < Block && !Digits::kDoubles; ++i) {
        spare[i] = sum[i];
        sum[i] = Vector{};
      }
      add_tiles(sum, twice, a, column, first, (column + 1) / 2);
      const int middle = column / 2 * Block;
      if (column % 2 == 0) {
        PMNS_UNROLL
        for (int i = 0; i < Block; ++i) {
          PMNS_UNROLL
          for (int j = i + 1; j < Block; ++j) {
            Digits::accumulate(sum + i + j, twice[middle + i], a[middle + j]);
          }
        }
      }
      if constexpr (!Digits::kDoubles) {
        asm volatile("" : : : "memory");  // The registers have no room for what was set aside.
        PMNS_UNROLL
        for (int i = 0; i < 2 * Block; ++i) {
          sum[i] = i < Block ? sum[i] + sum[i] + spare[i] : sum[i] + sum[i];
        }
      }
      if (column % 2 == 0) {
        PMNS_UNROLL
        for (int i = 0; i < Block; ++i)
          Digits::accumulate(sum + 2 * i, a[middle + i], a[middle + i]);
      }
    });
  }
};

/// Keeps a sum in its register, and its terms in order. Otherwise GCC reorders a tile, and spills.
template <class Vector>
PMNS_INLINE void pin([[maybe_unused]] Vector& sum) {
#if defined(__AVX2__)
  Vector copy = sum;
  asm volatile("" : "+v"(copy));
  sum = copy;
#endif
}

}  // namespace pmns::detail::PMNS_TARGET
