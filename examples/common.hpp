// What the examples of experiments share: random numbers, and GMP as a check.
#pragma once
#include <exception>
#include <iostream>
#include <pmns/pmns.hpp>
#include <random>
#include <string>

namespace example {

/// From the system's source of randomness, with 64 spare bits to hide the bias.
inline mpz_class random_below(const mpz_class& limit) {
  std::random_device source;
  mpz_class x;
  for (std::size_t bits = 0; bits < mpz_sizeinbase(limit.get_mpz_t(), 2) + 64; bits += 32) {
    x = (x << 32) + source();
  }
  return x % limit;
}

inline mpz_class gmp_powm(const mpz_class& base, const mpz_class& exponent,
                          const mpz_class& modulus) {
  mpz_class r;
  mpz_powm(r.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  return r;
}

inline void require(bool holds, const std::string& claim) {
  if (!holds) throw pmns::Error("it is false that " + claim);
}

/// The exit status of `body`, which fails by throwing.
inline int run(void (*body)()) {
  try {
    body();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

}  // namespace example
