#include "curves/bases.hpp"

#include "simd/rounding.hpp"
#include "support/watch.hpp"

namespace pmns::detail::curves {
namespace {

// The points that share an inversion, and that a thread takes at once.
constexpr std::size_t kBlock = 256;
static_assert(kBlock % kMaxLanes == 0);

std::size_t blocks_of(std::size_t count) { return (count + kBlock - 1) / kBlock; }

}  // namespace

void check_term_counts(std::size_t points, std::size_t scalars) {
  if (points != scalars) {
    refuse("the lists differ in length: {} points and {} scalars", points, scalars);
  }
}

Bases::Bases(std::shared_ptr<const Group> group, std::span<const Point> points, Threads threads)
    : group_(std::move(group)),
      neutral_(points.size()),
      records_((points.size() + kMaxLanes) * group_->bucket_law().base_stride()) {
  for_each_in_order(blocks_of(points.size()), threads, [&](std::size_t block) {
    checkpoint();
    const std::size_t first = block * kBlock;
    prepare(points.subspan(first, std::min(kBlock, points.size() - first)), first);
  });
}

void Bases::prepare(std::span<const Point> points, std::size_t first) {
  const DefaultRounding rounding;
  const Group& group = *group_;
  std::vector<Point> mapped;
  mapped.reserve(points.size());
  const auto check_subgroup = [&] {
    if (!group.needs_subgroup()) return;
    if (const auto place = group.first_outside(group.lane_law(), mapped)) {
      refuse("at index {}, the point is outside the generator's subgroup", first + *place);
    }
  };
  for (const Point& point : points) {
    try {
      check_on_curve(group.curve(), point, "the point");
    } catch (const Error& cause) {
      check_subgroup();
      refuse("at index {}, {}", first + mapped.size(), cause.what());
    }
    const bool neutral = group.is_neutral(point);
    neutral_[first + mapped.size()] = static_cast<char>(neutral);
    mapped.push_back(group.to_model(neutral ? group.spec().generator : point));
  }
  check_subgroup();
  if (group.edwards_map()) group.edwards_map()->forward(mapped);

  const Law& law = group.bucket_law();
  Buffer base(law.base_words());
  std::array<Word*, kMaxLanes> records{};
  for (std::size_t i = 0; i < mapped.size(); i += law.lanes()) {
    law.load_bases(base.data(), std::span(mapped).subspan(i));
    for (std::size_t lane = 0; lane < law.lanes(); ++lane) {
      records[lane] = records_.data() + (first + i + lane) * law.base_stride();
    }
    law.scatter_base(records.data(), base.data());
  }
}

Scalars Bases::reduced(std::span<const mpz_class> scalars, Threads threads) const {
  const mpz_class& exponent = group_->exponent();
  const std::size_t limbs = limbs_in_place(exponent).size();
  Scalars result{.limbs = limbs, .all = Limbs(size() * limbs)};
  std::vector<int> bits(blocks_of(size()));
  for_each_index(bits.size(), threads, [&](std::size_t block) {
    int longest = 0;
    mpz_class remainder;
    for (std::size_t i = block * kBlock; i < std::min(size(), (block + 1) * kBlock); ++i) {
      if (neutral_[i] != 0) continue;
      const bool in_range = scalars[i] >= 0 && scalars[i] < exponent;
      if (!in_range) {
        checkpoint();
        remainder = modulo(scalars[i], exponent);
      }
      const mpz_class& scalar = in_range ? scalars[i] : remainder;
      std::ranges::copy(limbs_in_place(scalar), &result.all[i * limbs]);
      longest = std::max(longest, bit_length(scalar));
    }
    bits[block] = longest;
  });
  for (const int length : bits) result.bits = std::max(result.bits, length);
  return result;
}

Point Bases::sum(std::span<const mpz_class> scalars, Threads threads) const {
  check_term_counts(size(), scalars.size());
  const Group& group = *group_;
  const Scalars terms = reduced(scalars, threads);
  if (terms.bits == 0) return {.infinity = true};
  const Law& lanes = group.bucket_law();
  const Point total = group.window_law().affine(
      sum_by_buckets(lanes, group.window_law(), records_.data(), terms,
                     plan_buckets(lanes, size(), terms.bits, threads), threads));
  return group.from_model(group.edwards_map() ? group.edwards_map()->backward(total) : total);
}

}  // namespace pmns::detail::curves
