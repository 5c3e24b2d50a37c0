// The reduction by one polynomial M, in both widths. All three products are Toeplitz.
#include "toeplitz/toeplitz.hpp"

#include "red128/red128.hpp"
#include "red64/red64.hpp"

namespace pmns::detail {

const PmnsMethod kToeplitz =
    word_method<kOneWord, 64, Zeros::rotations>(Method::toeplitz, "toeplitz", Search::one_word);
const PmnsMethod kToeplitz128 = word_method<kTwoWords, 128, Zeros::rotations>(
    Method::toeplitz128, "toeplitz128", Search::two_words);

}  // namespace pmns::detail
