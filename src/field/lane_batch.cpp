#include "field/lane_batch.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "field/state.hpp"
#include "parallel/batch.hpp"
#include "support/integers.hpp"
#include "support/watch.hpp"
#include "support/witness.hpp"

namespace pmns::detail {
namespace {

// Up to this size, full lanes are this many tenths as fast as the best integer method alone. The
// figures come from the commands under "Cut-offs" in docs/performance.md.
struct Gain {
  int bits;
  std::size_t tenths;
};

constexpr std::array<Gain, 5> kGainsWithIfma = {
    {{600, 30}, {1100, 20}, {1600, 15}, {3200, 13}, {5200, 11}}};
constexpr std::array<Gain, 3> kGainsWithAvx512 = {{{1100, 20}, {1600, 15}, {2100, 12}}};
constexpr std::array<Gain, 2> kGainsWithAvx2 = {{{1100, 14}, {1600, 11}}};

// Lanes beat residue only on IFMA, and up to this size.
constexpr std::size_t kLanesBeatResidueLimbs = 29;

// Another PMNS that `auto` chose is about 1.3 times as fast as twin, and level with mont52.
std::size_t tenths_gained(const Features& features, Kind rival, int bits) {
  const std::span<const Gain> gains = features.ifma     ? std::span<const Gain>(kGainsWithIfma)
                                      : features.avx512 ? std::span<const Gain>(kGainsWithAvx512)
                                      : features.avx2   ? std::span<const Gain>(kGainsWithAvx2)
                                                        : std::span<const Gain>();
  const auto row = std::ranges::find_if(gains, [&](const Gain& gain) { return bits <= gain.bits; });
  if (row == gains.end() || bits == 0) return 0;
  return rival == Kind::pmns && (!features.ifma || bits > 2100) ? row->tenths * 10 / 13
                                                                : row->tenths;
}

// The time of a group whose largest modulus and longest exponent are these, in some unit.
std::size_t weight(const PowerSize& size) {
  const std::size_t limbs = index(size.modulus_bits) / 64 + 4;
  return limbs * limbs * (size.exponent_limbs + 1);
}

}  // namespace

PowerSize power_size(const mpz_class& n, std::size_t exponent_limbs) {
  const bool fits = mpz_odd_p(n.get_mpz_t()) != 0 && mpz_size(n.get_mpz_t()) <= kMaxLaneBits / 64;
  return {fits ? bit_length(n) : 0, exponent_limbs, mpz_size(n.get_mpz_t())};
}

PowerSize power_size(const FieldState& field, std::size_t exponent_limbs) {
  const Backend& backend = *field.backend;
  const bool faster_alone =
      backend.spec().method == Method::residue &&
      (!backend.features().ifma || backend.modulus_limbs() > kLanesBeatResidueLimbs);
  return field.automatic && !faster_alone ? power_size(backend.modulus(), exponent_limbs)
                                          : PowerSize{.modulus_limbs = backend.modulus_limbs()};
}

// From the largest power down, each takes its neighbours into lanes if that is faster than doing
// them all alone. The last ones are shared out evenly, so that no thread is left idle.
PowerGroups::PowerGroups(std::span<const PowerSize> sizes, const Features& features, Kind rival,
                         int threads)
    : order(sizes.size()), starts{0} {
  const auto gain = [&](std::size_t i) {
    checkpoint();
    return tenths_gained(features, rival, sizes[i].modulus_bits);
  };
  for (const PowerSize& size : sizes) most_limbs = std::max(most_limbs, size.modulus_limbs);
  std::iota(order.begin(), order.end(), 0);
  const auto unsuited = [&](std::size_t i) { return gain(i) <= 10; };
  const std::span suited(std::stable_partition(order.begin(), order.end(), unsuited), order.end());
  std::ranges::stable_sort(suited, std::greater(), [&](std::size_t i) {
    checkpoint();
    return std::pair((sizes[i].modulus_bits + 63) / 64, sizes[i].exponent_limbs);
  });

  const std::size_t lanes = index(lane_kernels(features).lanes);
  const std::size_t last_round = suited.size() % (lanes * index(threads));
  for (std::size_t first = 0; first < order.size(); first = starts.back()) {
    const std::size_t left = order.size() - first;
    const std::size_t most =
        left > suited.size() ? 1
        : left > last_round  ? lanes
                             : std::min(left, (last_round + index(threads) - 1) / index(threads));
    PowerSize largest;
    std::size_t alone = 0;
    std::size_t taken = 1;
    for (std::size_t count = 1; count <= std::min(most, left); ++count) {
      const std::size_t i = order[first + count - 1];
      largest = {std::max(largest.modulus_bits, sizes[i].modulus_bits),
                 std::max(largest.exponent_limbs, sizes[i].exponent_limbs)};
      alone += weight(sizes[i]) * gain(i);
      if (alone > weight(largest) * 10 * lanes) taken = count;
    }
    starts.push_back(first + taken);
  }
}

void run_powers(const PowerGroups& groups, const Features& features, int threads,
                Scheduler scheduler, const PowerWork& work) {
  if (groups.count() < groups.order.size()) announce("lanes");
  const auto run = [&](std::span<const std::size_t> group) {
    if (group.size() == 1) return work.alone(group[0]);
    std::vector<LanePower> powers;
    powers.reserve(group.size());
    for (const std::size_t i : group) powers.push_back(work.operands(i));
    const std::vector<Limbs> results = lane_powers(lane_kernels(features), powers);
    for (std::size_t j = 0; j < group.size(); ++j) work.deliver(group[j], results[j]);
  };
  for_each_index(groups.count(), threads, scheduler, [&](std::size_t k) {
    on_wiped_stack(groups.most_limbs, [&] { run(groups.group(k)); });
  });
}

}  // namespace pmns::detail
