#include "red128/kernels.hpp"
#include "toeplitz/engine.hpp"

namespace pmns::detail {
namespace {

// See "Two words" in docs/internals/bounds.md.
std::vector<Margin> margins(const WordSizes& sizes, double /*alpha*/) {
  const double terms = (sizes.fold_growth > 1 ? sizes.w : sizes.n) + sizes.n;
  return {
      {"largest diagonal", kLimbCount * terms * std::ldexp(1, 2 * kLimbBits - 2), 0.999 * 0x1p63}};
}

}  // namespace

const WordWidth kTwoWords = {.bits = 128,
                             .limbs = kLimbCount,
                             .limb_bits = kLimbBits,
                             .quotient_excess_bits = 4 * kLimbBits,
                             .costs = {.leaf = 0.3, .two_way = 0.8, .three_way = 1.4},
                             .prepare_cost = 0.15,
                             .threads_pay_from = 56,
                             .kernels = [](const Features& features) -> const WordKernels& {
                               return PMNS_KERNELS_FOR(features, kTwoWordKernels);
                             },
                             .margins = margins};

const PmnsMethod kRed128 =
    word_method<kTwoWords, 128, Zeros::basis>(Method::red128, "red128", Search::two_words);
const PmnsMethod kToeplitz128 = word_method<kTwoWords, 128, Zeros::rotations>(
    Method::toeplitz128, "toeplitz128", Search::two_words);

}  // namespace pmns::detail
