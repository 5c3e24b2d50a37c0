// The two halves of the test of Baillie, Pomerance, Selfridge and Wagstaff (1980), on any back end.
// Each tests the back end's modulus n, which is odd and at least 3. Every prime passes both.
//
// In constant time, a prime shows its length, how many whole limbs of n - 1 and n + 1 are zero at
// the bottom, and whether it is the one in 2^45 whose D is past 211.
#pragma once
#include "backend/backend.hpp"

namespace pmns::detail {

/// Miller and Rabin's test to the base 2.
bool is_strong_probable_prime(const Backend& backend, Timing timing);

/// For W_k = t^k + t^-k, where `first` is W_1: from (W_j, W_k) with |j - k| = 1, exchanged if the
/// mask is set, to (W_2j, W_(j+k)).
void lucas_step(const Backend& backend, Mask swap, Buffer& low, Buffer& high, const Buffer& first,
                const Buffer& two);

/// With Selfridge's parameters: P = 1 and Q = (1 - D) / 4, for the first D of 5, -7, 9, -11 and so
/// on whose Jacobi symbol is -1.
bool is_strong_lucas_probable_prime(const Backend& backend, Timing timing);

inline bool passes_baillie_psw(const Backend& backend, Timing timing) {
  return on_wiped_stack(backend.modulus_limbs(), [&] {
    return is_strong_probable_prime(backend, timing) &&
           is_strong_lucas_probable_prime(backend, timing);
  });
}

}  // namespace pmns::detail
