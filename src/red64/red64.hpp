#pragma once
#include "words/words.hpp"

namespace pmns::detail {

extern const WordWidth kOneWord;
extern const PmnsMethod kRed64;

}  // namespace pmns::detail
