// Babai's rounding: k is a * G^-1, rounded to integers. The upper halves of a are enough to find
// it. See "The nearest zero" in docs/internals/bounds.md, which red64/nearest.cpp checks.
#include "red64/kernels.hpp"
#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

// With two lanes, scalar products are faster.
[[maybe_unused]] void reduce_by_words(Word* r, const Word* a, const void* constants) {
  const auto& system = *static_cast<const NearestSystem*>(constants);
  std::uint64_t k[kMaxNearestDegree];
  for (int j = 0; j < system.n; ++j) {
    Word sum = Word{1} << (system.shift - 1);
    for (int i = 0; i < system.n; ++i) sum += (a[i] >> 32) * system.rows[i].inverse[j];
    k[j] = static_cast<std::uint64_t>(sum >> system.shift);
  }
  for (int j = 0; j < system.n; ++j) {
    auto sum = static_cast<std::uint64_t>(a[j]);
    for (int i = 0; i < system.n; ++i) {
      sum -= k[i] * static_cast<std::uint64_t>(system.rows[i].basis[j]);
    }
    r[j] = static_cast<Word>(sum);
  }
  for (int j = system.n; j < system.stride; ++j) r[j] = a[j];
}

template <int Vectors>
void reduce_by_lanes(Word* r, const Word* a, const void* constants) {
  using Halves = std::int32_t __attribute__((vector_size(8 * kLanes)));
  constexpr auto kVectors = static_cast<std::size_t>(Vectors);
  const auto& system = *static_cast<const NearestSystem*>(constants);
  const auto each = [](auto visit) PMNS_LAMBDA {
    PMNS_UNROLL
    for (int j = 0; j < Vectors; ++j) visit(j, j * kLanes);
  };

  Bits sums[kVectors];
  each([&](int j, int) PMNS_LAMBDA { sums[j] = as<Bits>(splat(Word{1} << (system.shift - 1))); });
  PMNS_ROLLED
  for (int i = 0; i < system.n; ++i) {
    const auto x =
        as<Bits>(Halves{} + load<std::int32_t>(reinterpret_cast<const char*>(a + i) + 4));
    each([&](int j, int at)
             PMNS_LAMBDA { sums[j] += mul_halves(x, load<Bits>(system.rows[i].inverse + at)); });
  }
  alignas(64) Word k[kVectors * kLanes];
  each([&](int j, int at) PMNS_LAMBDA { store(k + at, as<Words>(sums[j]) >> system.shift); });

  Bits low[kVectors] = {};
  Bits high[kVectors] = {};
  PMNS_ROLLED
  for (int i = 0; i < system.n; ++i) {
    const auto x = broadcast<Bits>(k + i);
    each([&](int j, int at) PMNS_LAMBDA {
      low[j] += mul_halves(x, load<Bits>(system.rows[i].basis + at));
      high[j] += mul_halves(x, load<Bits>(system.rows[i].high + at));
    });
  }
  each([&](int j, int at)
           PMNS_LAMBDA { store(r + at, load<Bits>(a + at) - low[j] - (high[j] << 32)); });
  for (int at = Vectors * kLanes; at < system.stride; at += kLanes) {
    store(r + at, held(Words{}));
  }
}

template <int Vectors = 1>
NearestKernels::Reduce for_degree([[maybe_unused]] int n) {
  if constexpr (kLanes == 2) {
    return reduce_by_words;
  } else if constexpr (Vectors * kLanes < kMaxNearestDegree) {
    return n > Vectors * kLanes ? for_degree<Vectors + 1>(n) : reduce_by_lanes<Vectors>;
  } else {
    return reduce_by_lanes<Vectors>;
  }
}

}  // namespace

const NearestKernels kNearestKernels = {for_degree<>};

}  // namespace pmns::detail::PMNS_TARGET
