// What the program asks of primes. docs/constant-time.md says what the time of a search shows.
#pragma once
#include <gmpxx.h>

#include <functional>

namespace pmns::detail {

/// Whether named_prime gives this number. Any other modulus may be a secret, such as an RSA factor.
bool is_named_prime(const mpz_class& n);

struct PrimeSearch {
  bool safe = false;  ///< (p - 1) / 2 must be prime too.
  int threads = 1;
  /// Called on the caller's thread with the fraction of all such searches that would have ended
  /// by now. It may throw to cancel.
  std::function<void(double done)> progress{};
};

/// The least probable prime above n, of the kind asked for.
mpz_class prime_above(const mpz_class& n, const PrimeSearch& request);

/// One of exactly `bits` bits, from the operating system's randomness. There must be one.
mpz_class random_prime(std::size_t bits, const PrimeSearch& request);

}  // namespace pmns::detail
