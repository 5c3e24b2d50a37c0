// The search for a prime.
#pragma once
#include <gmpxx.h>

#include <functional>
#include <string_view>

namespace pmns::detail {

struct PrimeSearch {
  bool safe = false;  ///< (p - 1) / 2 must be prime too.
  int threads = 1;
  /// Called on the caller's thread with a stage's name and a fraction: of the sieve that is done,
  /// or of all such searches that would have ended by now. It may throw to cancel.
  std::function<void(std::string_view stage, double done)> progress{};
};

/// The least probable prime above n, of the kind asked for.
mpz_class prime_above(const mpz_class& n, const PrimeSearch& search);

}  // namespace pmns::detail
