#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <limits>
#include <pmns/powm.hpp>
#include <pmns/primes.hpp>

#include "python/src/integers.hpp"
#include "support/watch.hpp"

namespace pmns::python {
namespace {

// In GMP, and so in gmpy2, the Baillie-PSW test stands for this many rounds.
constexpr std::int64_t kBailliePswRounds = 24;

// With n - 1 = d 2^s and d odd: a^d = 1, or a^(d 2^r) = -1 for some r < s. Needs an odd n > 3.
bool passes_miller_rabin(const mpz_class& n, std::int64_t rounds) {
  const mpz_class minus_one = n - 1;
  const mp_bitcnt_t s = mpz_scan1(minus_one.get_mpz_t(), 0);
  gmp_randclass random(gmp_randinit_default);
  for (std::int64_t round = 0; round < rounds; ++round) {
    detail::checkpoint();
    mpz_class x = powm(2 + random.get_z_range(n - 3), minus_one >> s, n);
    if (x == 1) continue;
    for (mp_bitcnt_t r = 1; r < s && x != minus_one; ++r) {
      detail::checkpoint();
      x = x * x % n;
    }
    if (x != minus_one) return false;
  }
  return true;
}

bool is_prime(Index x, Index round_count) {
  const mpz_class n = integer(x, "the number to test", kMaxPowmodBits);
  const std::int64_t extra =
      bounded(round_count, "the count of rounds", 0, std::numeric_limits<std::uint32_t>::max()) -
      kBailliePswRounds;
  // No composite below 2^64 passes the Baillie-PSW test.
  if (bits_of(n) <= 64) return is_probable_prime(n);
  return released(
      [&] { return is_probable_prime(n) && (extra <= 0 || passes_miller_rabin(n, extra)); });
}

nb::int_ prime_after(Index x, Index thread_argument) {
  const int threads = thread_count(thread_argument);
  const mpz_class n = integer(x, "the start of the search", kMaxConstantTimeBits);
  return to_python(released(n, 4 * bits_of(n), [&] { return next_prime(n, threads); }));
}

}  // namespace

void bind_primes(nb::module_& module) {
  module.def("is_prime", is_prime, "x"_a, "n"_a = 25,
             "Return whether x is a probable prime. Nothing below 2 is.\n\n"
             "As in gmpy2, this is the Baillie-PSW test and n - 24 rounds of Miller-Rabin.");
  module.def("next_prime", prime_after, "x"_a, "threads"_a = 1,
             "Return the least probable prime above x.");
  module.def(
      "named_prime", [](const std::string& name) { return to_python(named_prime(name)); }, "name"_a,
      "Return a standard prime, such as 'ffdhe2048' or 'p256'.");
  module.def("prime_names", prime_names, "Return the names that named_prime takes.");
}

}  // namespace pmns::python
