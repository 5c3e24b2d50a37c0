// The reduction by one polynomial M, in both widths. All three products are Toeplitz.
#include "toeplitz/toeplitz.hpp"

#include "red128/red128.hpp"
#include "red64/red64.hpp"

namespace pmns::detail {

const PmnsMethod kToeplitz =
    word_method<kOneWord, 64>(Method::toeplitz, "toeplitz", Search::one_word, Zeros::rotations);
const PmnsMethod kToeplitz128 = word_method<kTwoWords, 128>(Method::toeplitz128, "toeplitz128",
                                                            Search::two_words, Zeros::rotations);

}  // namespace pmns::detail
