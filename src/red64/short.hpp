// The one-word multiplication of toeplitz/multiply.hpp for a few vectors of coefficients, unrolled
// and held in registers. At these sizes the time goes to latency, and to loads that wait for
// stores. At n = 7 it is 1.5 times as fast on Zen 3 (`pmns bench --bits 384 --splits none`).
#pragma once
#include "red64/kernels.hpp"
#include "red64/width.hpp"
#include "simd/products.hpp"

namespace pmns::detail::PMNS_TARGET {

template <int Vectors>
class ShortMultiplier {
 public:
  static void multiply(const Job& job, const Part& part) {
    const auto& system = *static_cast<const WordSystem*>(job.system);
    assert(system.n > kSize - kLanes && system.n <= kSize && system.lambda != 0);
    constexpr int kScratchWords = (4 * OneWord::kPlanes + 2) * kSize;
    alignas(64) Word scratch[static_cast<std::size_t>(kScratchWords)];
    Arena arena(scratch, kScratchWords);
    const View a = arena.take(OneWord::kPlanes, kSize);
    const View q = arena.take(OneWord::kPlanes, kSize);
    const View c = arena.take(2, kSize);
    const View made = arena.take(OneWord::kPlanes, 2 * kSize).from(kSize);
    const View b = job.prepared ? matrix_view(job.b, system) : made;
    if (!job.prepared) make_matrix(made, job.b != nullptr ? job.b : job.a, system);

    Tile<Wrapping, Vectors> low{};
    add_shifted(low, input(job.a, 0), b);
    each([&](int j) PMNS_LAMBDA {
      store(q.at(0, j * kLanes), masked(low.sums[0][j].plane[0], j, system));
      OneWord::lift({{load<Words>(job.a + j * kLanes)}}).write(a, j * kLanes);
    });
    // Each channel of the high words fills the time that the next product's operand takes to
    // arrive.
    high_channel(c, a, b, 0);
    finish_phase(part, Phase::product);

    const auto quotient = times<Wrapping>(q, system.inverse, 0, system);
    each([&](int j) PMNS_LAMBDA {
      OneWord::lift({{masked(quotient.sums[0][j].plane[0], j, system)}}).write(q, j * kLanes);
    });
    finish_phase(part, Phase::quotient);
    high_channel(c, a, b, 1);
    finish_phase(part, Phase::product);

    const auto qg = times<EstimateAndRemainder>(q.from_plane(1), system.basis, 1, system);
    each([&](int j) PMNS_LAMBDA {
      const auto r = OneWord::divide(load<Reals>(c.at(0, j * kLanes)) + qg.sums[0][j].plane[0],
                                     load<Reals>(c.at(1, j * kLanes)) + qg.sums[1][j].plane[0]);
      store(job.r + j * kLanes, masked(as<Bits>(r.plane[0]), j, system));
    });
    finish_phase(part, Phase::reduction);
  }

  /// The same with no remainders, for the rotations of an M so short that the estimate is within
  /// 1/2. Even and odd rows have sums of their own, which halves both the latency and the error.
  static void multiply_and_round(const Job& job, const Part& part) {
    static_assert(kSize % (4 * Vectors) == 0, "each half of a vector must hold pairs of rows");
    const auto& system = *static_cast<const WordSystem*>(job.system);
    assert(system.n > kSize - kLanes && system.n <= kSize && system.lambda != 0 && !system.dense);
    constexpr int kScratchWords = (2 * OneWord::kPlanes + 2) * kSize;
    alignas(64) Word scratch[static_cast<std::size_t>(kScratchWords)];
    Arena arena(scratch, kScratchWords);
    const View a = arena.take(1, kSize);
    const View q = arena.take(1, kSize);
    const View made = arena.take(2, 2 * kSize).from(kSize);
    const View b = job.prepared ? matrix_view(job.b, system) : made;
    if (!job.prepared) make_matrix<2>(made, job.b != nullptr ? job.b : job.a, system);

    Tile<Wrapping, Vectors> low{};
    add_shifted(low, input(job.a, 0), b);
    each([&](int j) PMNS_LAMBDA {
      store(q.at(0, j * kLanes), masked(low.sums[0][j].plane[0], j, system));
      store(a.at(0, j * kLanes), to_reals(load<Words>(job.a + j * kLanes)));
    });
    Tile<OneChannel, Vectors> c[2]{};
    add_alternately(c, a, b.from_plane(1), 0, kLanes / 2);
    finish_phase(part, Phase::product);

    Tile<Wrapping, Vectors> quotient{};
    PMNS_ROLLED
    for (int i = 0; i < kLanes; ++i) {
      add_toeplitz_rows(quotient, q.from(i), matrix_view(system.inverse, system).from(-i));
    }
    each([&](int j) PMNS_LAMBDA {
      store(q.at(0, j * kLanes), to_reals(masked(quotient.sums[0][j].plane[0], j, system)));
    });
    finish_phase(part, Phase::quotient);
    add_alternately(c, a, b.from_plane(1), kLanes / 2, kLanes);
    finish_phase(part, Phase::product);

    Tile<OneChannel, Vectors> qm[2]{};
    add_alternately(qm, q, matrix_view(system.basis, system).from_plane(1), 0, kLanes);
    each([&](int j) PMNS_LAMBDA {
      const Reals rounded = mul_add(joined(c, j) + joined(qm, j), splat(0x1p-64), splat(kRounder));
      store(job.r + j * kLanes, masked(as<Bits>(rounded) - kRounderBits, j, system));
    });
    finish_phase(part, Phase::reduction);
  }

 private:
  static PMNS_INLINE void finish_phase(const Part& part, Phase phase) {
    if (__builtin_expect(part.exchange != nullptr, 0)) part.exchange->finish(0, phase, false);
  }

  static constexpr int kSize = Vectors * kLanes;

  struct OneChannel : EstimateAndRemainder {
    static constexpr int kChannels = 1;
  };

  template <class Visit>
  static PMNS_INLINE void each(Visit visit) {
    PMNS_UNROLL
    for (int j = 0; j < Vectors; ++j) visit(j);
  }

  static PMNS_INLINE Words masked(Bits x, int j, const WordSystem& system) {
    return as<Words>(x) & (j + 1 < Vectors ? ~Words{} : load<Words>(system.mask + j * kLanes));
  }

  static PMNS_INLINE View matrix_view(const Word* matrix, const WordSystem& system) {
    return input(matrix + system.stride, 2 * system.stride);
  }

  // As `prepare`, with aligned stores only.
  template <int Planes = OneWord::kPlanes>
  static PMNS_INLINE void make_matrix(View t, const Word* b, const WordSystem& system) {
    const auto write = [&](Words x, int i) PMNS_LAMBDA {
      const auto lifted = OneWord::lift({{x}});
      PMNS_UNROLL
      for (int k = 0; k < Planes; ++k) store(t.at(k, i), lifted.plane[k]);
    };
    Words previous{};
    each([&](int j) PMNS_LAMBDA {
      const OneWord::Limbs x{{load<Words>(b + j * kLanes)}};
      const Words scaled = OneWord::scale(x, system.lambda).plane[0];
      write(x.plane[0], j * kLanes);
      write(shifted_back(previous, scaled, kSize - system.n), j * kLanes - kSize);
      previous = scaled;
    });
  }

  // As add_toeplitz_rows, for a matrix that was stored just now: it is shifted in registers.
  template <Ring R>
  static PMNS_INLINE void add_shifted(Tile<R, Vectors>& tile, View x, View matrix) {
    Words t[static_cast<std::size_t>(2 * Vectors)];
    PMNS_UNROLL
    for (int j = 0; j < 2 * Vectors; ++j) t[j] = load<Words>(matrix.at(0, j * kLanes - kSize));
    add_shifted_rows<0>(tile, x, t + Vectors);
  }

  template <int Row, Ring R>
  static PMNS_INLINE void add_shifted_rows(Tile<R, Vectors>& tile, View x, const Words* t) {
    asm volatile("" : "+r"(x.data) : : "memory");  // A broadcast from memory is the cheapest.
    add_diagonals(tile, 0, x.from(Row), [&](int d) PMNS_LAMBDA {
      return Operand<R>{{as<typename R::Lanes>(shifted_back<Row>(t[d - 1], t[d]))}};
    });
    if constexpr (Row + 1 < kLanes) add_shifted_rows<Row + 1>(tile, x, t);
  }

  // The rows whose place in a vector is from `first` up to `last`, to each tile in turn.
  static PMNS_INLINE void add_alternately(Tile<OneChannel, Vectors> (&tiles)[2], View x, View t,
                                          int first, int last) {
    PMNS_ROLLED
    for (int i = first; i < last; i += 2) {
      add_toeplitz_rows(tiles[0], x.from(i), t.from(-i));
      add_toeplitz_rows(tiles[1], x.from(i + 1), t.from(-i - 1));
    }
  }

  static PMNS_INLINE Reals joined(const Tile<OneChannel, Vectors> (&tiles)[2], int j) {
    return tiles[0].sums[0][j].plane[0] + tiles[1].sums[0][j].plane[0];
  }

  // From three vectors on, unaligned loads and two sets of sums are the faster on Zen 5.
  static PMNS_INLINE void high_channel(View c, View a, View b, int channel) {
    Tile<OneChannel, Vectors> tiles[2]{};
    if constexpr (Vectors < 3) {
      add_shifted(tiles[0], a.from_plane(1 + channel), b.from_plane(1 + channel));
      tiles[0].write(c.from_plane(channel));
    } else {
      add_alternately(tiles, a.from_plane(1 + channel), b.from_plane(1 + channel), 0, kLanes);
      each([&](int j) PMNS_LAMBDA { store(c.at(channel, j * kLanes), joined(tiles, j)); });
    }
  }

  template <Ring R>
  static PMNS_INLINE Tile<R, Vectors> times(View x, const Word* matrix, int plane,
                                            const WordSystem& system) {
    Tile<R, Vectors> tile{};
    if (system.dense) {
      add_dense_rows(tile, x, reinterpret_cast<const char*>(matrix), system.n);
    } else {
      const View t = matrix_view(matrix, system).from_plane(plane);
      PMNS_ROLLED
      for (int i = 0; i < kLanes; ++i) {
        add_toeplitz_rows(tile, x.from(i), t.from(-i));
      }
    }
    return tile;
  }
};

template <int Vectors = kRegisters / 6>
decltype(Job::run) short_multiplier(int n, bool rounds) {
  if (n > Vectors * kLanes) return nullptr;
  if constexpr (Vectors > 1) {
    if (n <= (Vectors - 1) * kLanes) return short_multiplier<Vectors - 1>(n, rounds);
  }
  // Smaller n have kernels of their own.
  if constexpr (Vectors * kLanes > kMaxHalvesDegree) {
    if (rounds) return ShortMultiplier<Vectors>::multiply_and_round;
  }
  return ShortMultiplier<Vectors>::multiply;
}

}  // namespace pmns::detail::PMNS_TARGET
