#pragma once
#include "words/words.hpp"

namespace pmns::detail {

extern const WordWidth kTwoWords;
extern const PmnsMethod kRed128;

}  // namespace pmns::detail
