#include <pmns/powm.hpp>
#include <pmns/primes.hpp>

#include "algorithms/primality.hpp"
#include "integer/methods.hpp"
#include "primes/small_factors.hpp"
#include "support/probe.hpp"
#include "support/watch.hpp"

namespace pmns {
namespace {

using namespace detail;

// Most numbers have a factor among the first primes. The limits are far below n.
bool has_small_factor(const mpz_class& n, std::size_t bits) {
  const LimbSpan limbs = limbs_in_place(n);
  if (limbs.size() <= kMaxFieldBits / 64 && has_tiny_factor(limbs.data(), limbs.size()))
    return true;
  mpz_class primes;
  mpz_primorial_ui(primes.get_mpz_t(), std::min<std::size_t>(bits * bits / 128, 1 << 23));
  primes %= n;  // The gcd of unequal sizes would take more of the stack.
  return gcd(primes, n) != 1;
}

// Up to 24 repetitions, GMP runs the Baillie-PSW test and nothing more, in the time of three
// powers.
bool passes_quickest_test(const mpz_class& n) {
  const std::size_t bits = index(bit_length(limbs_in_place(n)));
  const bool watched = is_too_long_for_one_call(n.get_mpz_t(), 3 * bits);
  if (watched || (bits >= kLeastPayingModulusBits && bits <= kMaxFieldBits)) {
    if (has_small_factor(n, bits)) return false;
    if (const auto backend = watched ? public_backend(n) : backend_that_beats_gmp(n, bits)) {
      tell_probe(&Probe::chose, backend->spec().name);
      return passes_baillie_psw(*backend, Timing::variable);
    }
  }
  return mpz_probab_prime_p(n.get_mpz_t(), 24) != 0;
}

// With n - 1 = d 2^s and d odd: a^d = 1, or a^(d 2^r) = -1 for some r < s.
bool passes_miller_rabin(const mpz_class& n, const mpz_class& a) {
  const mpz_class minus_one = n - 1;
  const mp_bitcnt_t s = mpz_scan1(minus_one.get_mpz_t(), 0);
  mpz_class x = pmns::powm(a, minus_one >> s, n);
  if (x == 1) return true;
  for (mp_bitcnt_t r = 1; r < s && x != minus_one; ++r) x = pmns::powm(x, 2, n);
  return x == minus_one;
}

}  // namespace

bool is_probable_prime(const mpz_class& n) { return n > 1 && passes_quickest_test(n); }

// No composite below 2^64 passes the Baillie-PSW test.
bool is_stronger_probable_prime(const mpz_class& n, std::uint64_t extra_rounds) {
  bool prime = is_probable_prime(n);
  if (!prime || mpz_size(n.get_mpz_t()) <= 1) return prime;
  gmp_randclass random(gmp_randinit_lc_2exp_size, 64);
  for (; prime && extra_rounds > 0; --extra_rounds) {
    prime = passes_miller_rabin(n, 2 + random.get_z_range(n - 3));
  }
  return prime;
}

}  // namespace pmns
