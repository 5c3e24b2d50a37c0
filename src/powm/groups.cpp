#include <numeric>

#include "algorithms/windows.hpp"
#include "powm/powm.hpp"
#include "simd/rounding.hpp"
#include "support/probe.hpp"
#include "support/watch.hpp"

namespace pmns::detail {
namespace {

// Up to this size, full lanes are this many tenths as fast as the best integer method alone. The
// figures come from the commands under "Cut-offs" in docs/internals/tuning.md.
struct Gain {
  int bits;
  std::size_t tenths;
};

constexpr std::array<Gain, 5> kGainsWithIfma = {
    {{600, 30}, {1100, 20}, {1600, 15}, {3200, 13}, {5200, 11}}};
constexpr std::array<Gain, 4> kGainsWithAvx512 = {{{600, 20}, {1100, 15}, {1600, 13}, {2100, 12}}};
constexpr std::array<Gain, 2> kGainsWithAvx2 = {{{256, 15}, {400, 11}}};

// Lanes beat residue only on IFMA, and up to this size.
constexpr std::size_t kLanesBeatResidueLimbs = 29;

// Another PMNS that `auto` chose is about 1.3 times as fast as the best integer method, but level
// with mont52.
std::size_t tenths_gained(const Features& features, Kind rival, int bits) {
  const std::span<const Gain> gains = features.ifma     ? std::span<const Gain>(kGainsWithIfma)
                                      : features.avx512 ? std::span<const Gain>(kGainsWithAvx512)
                                      : features.avx2   ? std::span<const Gain>(kGainsWithAvx2)
                                                        : std::span<const Gain>();
  const auto row = std::ranges::find_if(gains, [&](const Gain& gain) { return bits <= gain.bits; });
  if (row == gains.end()) return 0;
  return rival == Kind::pmns && (!features.ifma || bits > 2100) ? row->tenths * 10 / 13
                                                                : row->tenths;
}

// The time of a group whose largest modulus and longest exponent are these, in some unit.
std::size_t group_time(std::size_t modulus_limbs, std::size_t exponent_limbs) {
  return (modulus_limbs + 4) * (modulus_limbs + 4) * (exponent_limbs + 1);
}

}  // namespace

// Up to 832 bits, residue takes as long as it does at 1400, and is no faster than an integer
// method.
Kind kind_as_rival(const Backend& backend) {
  return backend.spec().method == Method::residue && backend.modulus_limbs() <= 13
             ? Kind::integer
             : backend.spec().kind;
}

bool has_rival_in_lanes(const Backend& backend) {
  return backend.spec().method != Method::residue || kind_as_rival(backend) == Kind::integer ||
         (backend.features().ifma && backend.modulus_limbs() <= kLanesBeatResidueLimbs);
}

std::size_t tenths_gained_by_lanes(const Backend& backend) {
  if (!has_rival_in_lanes(backend) || !reveal(backend.divisor().limbs()[0] & 1)) return 0;
  return tenths_gained(backend.features(), kind_as_rival(backend), backend.divisor().bits());
}

// From the largest power down, each takes its neighbours into lanes if that is faster than doing
// them all alone. The last ones are shared out evenly, so that no thread is left idle.
PowerGroups::PowerGroups(std::vector<Power> powers, const Features& features, Kind rival,
                         Threads threads)
    : powers_(std::move(powers)), features_(features), threads_(threads), order_(powers_.size()) {
  const auto gain = [&](std::size_t i) -> std::size_t {
    checkpoint();
    const auto& [n, exponent, may_use_lanes] = powers_[i];
    const bool fits = may_use_lanes && n.size() <= kMaxLaneBits / 64 && reveal(n[0] & 1);
    return fits ? tenths_gained(features, rival, bit_length(n)) : 0;
  };
  for (const Power& power : powers_) most_limbs_ = std::max(most_limbs_, power.modulus.size());
  std::iota(order_.begin(), order_.end(), 0);
  const auto runs_alone = [&](std::size_t i) { return gain(i) <= 10; };
  const std::span suited(std::stable_partition(order_.begin(), order_.end(), runs_alone),
                         order_.end());
  std::ranges::stable_sort(suited, std::greater(), [&](std::size_t i) {
    checkpoint();
    return std::pair(powers_[i].modulus.size(), powers_[i].exponent.size());
  });

  const std::size_t lanes = index(lane_kernels(features).lanes);
  const std::size_t last_round = suited.size() % (lanes * threads.size());
  for (std::size_t first = 0; first < order_.size(); first = starts_.back()) {
    const std::size_t left = order_.size() - first;
    const std::size_t most = left > suited.size() ? 1
                             : left > last_round  ? lanes
                                                  : divide_up(last_round, threads.size());
    std::size_t longest = 0;
    std::size_t alone = 0;
    std::size_t taken = 1;
    for (std::size_t count = 1; count <= std::min(most, left); ++count) {
      const std::size_t i = order_[first + count - 1];
      longest = std::max(longest, powers_[i].exponent.size());
      alone += group_time(powers_[i].modulus.size(), powers_[i].exponent.size()) * gain(i);
      if (alone > group_time(powers_[order_[first]].modulus.size(), longest) * 10 * lanes)
        taken = count;
    }
    starts_.push_back(first + taken);
  }
}

void PowerGroups::for_each(const std::function<void(std::size_t k, Group group)>& body) const {
  if (count() < order_.size()) tell_probe(&Probe::chose, "lanes");
  for_each_index(count(), threads_, [&](std::size_t k) {
    const DefaultRounding rounding;
    on_wiped_stack(most_limbs_, [&] { body(k, (*this)[k]); });
  });
}

std::vector<Limbs> PowerGroups::in_lanes(Group group,
                                         const std::function<Limbs(std::size_t i)>& base) const {
  const auto lanes = lanes_for(group);
  Buffer x = lanes->element(spans_of(per_lane(group, base)));
  const std::vector<LimbSpan> exponents = exponents_of(group);
  power(*lanes, x.data(), x.data(), exponents,
        64 * std::ranges::max(exponents, {}, &LimbSpan::size).size());
  return lanes->values(x.data());
}

}  // namespace pmns::detail
