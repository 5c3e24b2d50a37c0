// The reduction by one polynomial M, in both widths. All three products are Toeplitz.
#include "toeplitz/toeplitz.hpp"

#include "red128/red128.hpp"
#include "red64/red64.hpp"

namespace pmns::detail {

const MethodSpec kToeplitz = word_method<kOneWord>(Method::toeplitz, "toeplitz", 64, false);
const MethodSpec kToeplitz128 =
    word_method<kTwoWords>(Method::toeplitz128, "toeplitz128", 128, false);

}  // namespace pmns::detail
