#pragma once
#include <gmpxx.h>

#include <algorithm>
#include <pmns/watch.hpp>

namespace pmns::detail {

/// A loop that can run for a tenth of a second calls this, at places that depend on no secret. It
/// costs a load, and under a watch about 10 ns.
inline void checkpoint() {
  if (Watch* watch = Watch::current) watch->check();
}

/// Nothing interrupts a call into GMP or FLINT. This says whether the thread is watched, and that
/// many products could take a third of a second. One takes up to about a nanosecond for each square
/// of its limbs, and less past 1024 limbs.
inline bool is_too_long_for_one_call(mpz_srcptr modulus, std::size_t products) {
  const std::size_t limbs = mpz_size(modulus);
  return Watch::current != nullptr &&
         products > (std::size_t{1} << 28) / (limbs * std::min<std::size_t>(limbs, 1024) + 16);
}

}  // namespace pmns::detail
