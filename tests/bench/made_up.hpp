#pragma once
#include "bench/row.hpp"

namespace pmns::bench {

/// A row of 1024 bits with a made-up time.
inline Row timed(const std::string& method, int threads, double ns, Op op = Op::mul) {
  const Subject subject{.modulus = (mpz_class(1) << 1023) + 1};
  Row row{.spec = {.op = op, .subject = subject, .method = method, .threads = threads},
          .timing =
              Timing{.least = ns, .median = ns * 1.1, .first_decile = ns * 1.04, .repetitions = 9}};
  if (!is_baseline(method))
    row.setup = {.method = method, .arithmetic = method, .threads = threads};
  return row;
}

}  // namespace pmns::bench
