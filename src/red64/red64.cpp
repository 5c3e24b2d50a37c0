#include "red64/kernels.hpp"
#include "red64/small.hpp"
#include "toeplitz/engine.hpp"

namespace pmns::detail {
namespace {

static_assert(kMaxDegree / 2 * (Word{1} << 23) < Word{1} << 31,
              "see Streamed in docs/internals/bounds.md");

// See "One word" in docs/internals/bounds.md.
std::vector<Margin> one_word_margins(const WordSizes& sizes, double alpha) {
  const auto [terms, error] = sizes.headroom;
  const double product = sizes.fold_growth * sizes.lambda * alpha * alpha * 0x1p-64 *
                         (error + (sizes.fold_terms + 1) * terms);
  const double reduction = sizes.dense ? (sizes.n + 4) * sizes.norm / 2 : error * sizes.entry / 2;
  return {{"error of the high word's estimate", 1.001 * (product + reduction) * 0x1p-53 + 1, 32000},
          {"largest sum of remainders",
           (sizes.fold_growth + 1) * terms * kMaxRemainder * kMaxRemainder, 0.999 * 0x1p53}};
}

// See "Rounding alone" in docs/internals/bounds.md.
bool rounding_suffices(const WordSizes& sizes, double alpha) {
  const double magnitudes = sizes.w * alpha * alpha * 0x1p-64 + sizes.norm / 2;
  const int roundings = (sizes.n + 1) / 2 + 6;
  return 1.001 * roundings * magnitudes * 0x1p-53 < 0.5;
}

}  // namespace

const WordWidth kOneWord = {.bits = 64,
                            .limbs = 1,
                            .limb_bits = 64,
                            .quotient_excess_bits = 0,
                            .costs = {.leaf = 9, .two_way = 0.5, .three_way = 1},
                            .prepare_cost = 0.7,
                            .threads_pay_from = 160,
                            .kernels = [](const Features& features) -> const WordKernels& {
                              return PMNS_KERNELS_FOR(features, kOneWordKernels);
                            },
                            .margins = one_word_margins,
                            .rounding_suffices = rounding_suffices,
                            .small_engine = make_small_engine,
                            .reducer = make_nearest_reducer};

const PmnsMethod kRed64 =
    word_method<kOneWord, 64, Zeros::basis>(Method::red64, "red64", Search::one_word);
const PmnsMethod kToeplitz =
    word_method<kOneWord, 64, Zeros::rotations>(Method::toeplitz, "toeplitz", Search::one_word);

}  // namespace pmns::detail
