// The answer of `pmns choose`, in words.
#pragma once
#include "bench/report/report.hpp"

namespace pmns::bench {

Table verdict(const Choice& choice, const Rows& rows);

}  // namespace pmns::bench
