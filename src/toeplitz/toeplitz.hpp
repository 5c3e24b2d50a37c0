#pragma once
#include "words/words.hpp"

namespace pmns::detail {

extern const MethodSpec kToeplitz;
extern const MethodSpec kToeplitz128;

}  // namespace pmns::detail
