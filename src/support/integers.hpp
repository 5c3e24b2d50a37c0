// Small helpers for mpz_class.
#pragma once
#include <gmpxx.h>

#include <cmath>
#include <cstddef>

#include "support/wide.hpp"

namespace pmns::detail {

static_assert(GMP_NUMB_BITS == 64 && sizeof(long) == 8, "pmns needs a 64-bit platform");

constexpr std::size_t index(int i) { return static_cast<std::size_t>(i); }

template <class Integer>
constexpr Integer divide_up(Integer x, std::type_identity_t<Integer> y) {
  return (x + y - 1) / y;
}

/// Of the magnitude.
inline int bit_length(const mpz_class& x) {
  return x == 0 ? 0 : static_cast<int>(mpz_sizeinbase(x.get_mpz_t(), 2));
}

inline double log2_of(const mpz_class& x) {
  long exponent = 0;
  const double mantissa = mpz_get_d_2exp(&exponent, x.get_mpz_t());
  return std::log2(std::abs(mantissa)) + static_cast<double>(exponent);
}

inline mpz_class power_of_two(int exponent) { return mpz_class(1) << index(exponent); }

/// In [0, |modulus|).
inline mpz_class modulo(const mpz_class& x, const mpz_class& modulus) {
  mpz_class r;
  mpz_mod(r.get_mpz_t(), x.get_mpz_t(), modulus.get_mpz_t());
  return r;
}

inline mpz_class power_mod(const mpz_class& x, const mpz_class& exponent,
                           const mpz_class& modulus) {
  mpz_class r;
  mpz_powm(r.get_mpz_t(), x.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  return r;
}

/// For public values. x is prime to the modulus.
inline mpz_class inverse_modulo(const mpz_class& x, const mpz_class& modulus) {
  mpz_class r;
  mpz_invert(r.get_mpz_t(), x.get_mpz_t(), modulus.get_mpz_t());
  return r;
}

/// GMP's Baillie-PSW test and one more round of Miller-Rabin.
inline bool is_prime(const mpz_class& x) { return mpz_probab_prime_p(x.get_mpz_t(), 25) != 0; }

/// Returns x's low digit, in [-2^(bits - 1), 2^(bits - 1)), and leaves the rest in x.
inline mpz_class take_digit(mpz_class& x, int bits) {
  const mpz_class rest = (x + power_of_two(bits - 1)) >> index(bits);
  mpz_class digit = x - (rest << index(bits));
  x = rest;
  return digit;
}

/// x mod 2^128
inline Uint128 low_words(const mpz_class& x) {
  const Uint128 low =
      Uint128{mpz_getlimbn(x.get_mpz_t(), 1)} << 64 | mpz_getlimbn(x.get_mpz_t(), 0);
  return x < 0 ? -low : low;
}

inline mpz_class from_words(Int128 x) {
  return (mpz_class(static_cast<long>(x >> 64)) << 64) + static_cast<unsigned long>(x);
}

}  // namespace pmns::detail
