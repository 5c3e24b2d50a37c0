#pragma once
#include "words/words.hpp"

namespace pmns::detail {

extern const PmnsMethod kToeplitz;
extern const PmnsMethod kToeplitz128;

}  // namespace pmns::detail
