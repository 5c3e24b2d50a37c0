#include <limits>
#include <numeric>

#include "curves/bases.hpp"
#include "simd/rounding.hpp"
#include "support/watch.hpp"

namespace pmns::detail::curves {
namespace {

constexpr int kMaxWindowBits = 16;
constexpr std::size_t kBetweenCheckpoints = 256;  // additions
// For the buckets of all threads together.
constexpr std::size_t kMaxBucketBytes = std::size_t{192} << 20;

// Bucket 0 takes the digits that are zero, and is never read.
std::size_t buckets_of(int window_bits) { return (std::size_t{1} << (window_bits - 1)) + 1; }

// The lanes' buckets for one point, and the lanes that subtract it.
struct Step {
  std::array<Word*, kMaxLanes> buckets{};
  LaneMask negative = 0;
  bool needed = false;
};

class WindowGroup {
 public:
  WindowGroup(const Law& law, int window_bits, std::size_t first_window)
      : law_(law),
        bits_(index(window_bits)),
        first_window_(first_window),
        stride_(law.point_stride()),
        count_(buckets_of(window_bits)),
        buckets_(count_ * law.lanes() * stride_),
        point_(law.point_words()) {
    for (std::size_t i = 0; i < count_ * law.lanes(); ++i) {
      std::copy_n(law.neutral_record().begin(), stride_, buckets_.data() + i * stride_);
    }
  }

  // The next point's buckets are fetched while this one is added.
  void fill(const Word* bases, const Scalars& scalars, std::size_t first, std::size_t end) {
    if (first == end) return;
    Buffer base(law_.base_words());
    Step next = step_for(scalars[first]);
    for (std::size_t i = first; i < end; ++i) {
      if (i % kBetweenCheckpoints == 0) checkpoint();
      const Step step = next;
      if (i + 1 < end) next = step_for(scalars[i + 1]);
      if (!step.needed) continue;
      law_.broadcast_base(base.data(), bases + i * law_.base_stride());
      law_.negate_base(base.data(), step.negative);
      law_.gather_point(point_.data(), step.buckets.data());
      law_.add_base(point_.data(), base.data());
      law_.scatter_point(step.buckets.data(), point_.data());
    }
  }

  // The sum of j times bucket j, for each lane.
  void weigh(std::span<Projective> sums) {
    Buffer running(law_.point_words());
    Buffer total(law_.point_words());
    law_.set_neutral(running.data());
    law_.set_neutral(total.data());
    std::array<Word*, kMaxLanes> row{};
    for (std::size_t j = count_; --j > 0;) {
      if (j % kBetweenCheckpoints == 0) checkpoint();
      for (std::size_t lane = 0; lane < law_.lanes(); ++lane) row[lane] = bucket(j, lane);
      law_.gather_point(point_.data(), row.data());
      law_.add(running.data(), point_.data());
      law_.add(total.data(), running.data());
    }
    std::ranges::move(law_.decode_points(total.data()), sums.begin());
  }

 private:
  Word* bucket(std::size_t j, std::size_t lane) {
    return buckets_.data() + (j * law_.lanes() + lane) * stride_;
  }

  // Booth's digit: the window's bits, read as signed, plus the bit below. It needs no carry from
  // other windows, and is at most 2^(bits - 1) in magnitude.
  Step step_for(LimbSpan scalar) {
    Step step;
    for (std::size_t lane = 0; lane < law_.lanes(); ++lane) {
      const std::size_t first = (first_window_ + lane) * bits_;
      const mp_limb_t bits =
          first == 0 ? bits_at(scalar, 0, bits_) << 1 : bits_at(scalar, first - 1, bits_ + 1);
      const mp_limb_t negative = bits >> bits_;
      const mp_limb_t size = (((bits ^ -negative) & ((mp_limb_t{1} << bits_) - 1)) + 1) >> 1;
      step.negative |= negative << lane;
      step.needed |= size != 0;
      step.buckets[lane] = bucket(size, lane);
      for (std::size_t word = 0; word < stride_; word += kLine) {
        __builtin_prefetch(step.buckets[lane] + word, 1);
      }
    }
    return step;
  }

  const Law& law_;
  std::size_t bits_;
  std::size_t first_window_;
  std::size_t stride_;
  std::size_t count_;
  Buffer buckets_;
  Buffer point_;
};

}  // namespace

// The unit of cost is the addition of a base. A bucket takes two additions of points, and memory to
// set up. A window's sum is converted and added on one lane.
BucketPlan plan_buckets(const Law& lanes, std::size_t count, int bits, Threads threads) {
  constexpr double kBucketCost = 3;
  constexpr double kWindowCost = 4;
  const auto team = threads.size();
  BucketPlan best{};
  double least = std::numeric_limits<double>::infinity();
  for (int window_bits = 1; window_bits <= kMaxWindowBits; ++window_bits) {
    const std::size_t group_bits = index(window_bits) * lanes.lanes();
    const std::size_t groups = (index(bits) + group_bits) / group_bits;
    const std::size_t buckets = buckets_of(window_bits);
    const std::size_t bytes = buckets * lanes.lanes() * lanes.point_stride() * sizeof(Word);
    for (std::size_t parts = 1; parts <= team / std::gcd(team, groups); ++parts) {
      const std::size_t tasks = groups * parts;
      if (bytes * std::min(team, tasks) > kMaxBucketBytes) break;
      const std::size_t rounds = (tasks + team - 1) / team;
      const double task = static_cast<double>(count) / static_cast<double>(parts) +
                          kBucketCost * static_cast<double>(buckets);
      const double cost = static_cast<double>(rounds) * task +
                          kWindowCost * static_cast<double>(tasks * lanes.lanes());
      if (cost < least) {
        least = cost;
        best = {window_bits, groups, parts};
      }
    }
  }
  return best;
}

Projective sum_by_buckets(const Law& lanes, const Law& single, const Word* bases,
                          const Scalars& scalars, const BucketPlan& plan, Threads threads) {
  const std::size_t windows = plan.groups * lanes.lanes();
  std::vector<Projective> sums(plan.parts * windows);
  for_each_index(plan.parts * plan.groups, threads, [&](std::size_t task) {
    const DefaultRounding rounding;
    const std::size_t part = task / plan.groups;
    WindowGroup group(lanes, plan.window_bits, task % plan.groups * lanes.lanes());
    group.fill(bases, scalars, scalars.size() * part / plan.parts,
               scalars.size() * (part + 1) / plan.parts);
    group.weigh(std::span(sums).subspan(task * lanes.lanes(), lanes.lanes()));
  });

  Slot total = single.neutral_record();
  Slot sum{};
  for (std::size_t window = windows; window-- > 0;) {
    if (single.decode_point(total.data()).z != 0) single.twice(total.data(), plan.window_bits);
    for (std::size_t part = 0; part < plan.parts; ++part) {
      single.encode_point(sum.data(), sums[part * windows + window]);
      single.add(total.data(), sum.data());
    }
  }
  return single.decode_point(total.data());
}

}  // namespace pmns::detail::curves
