#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <limits>
#include <pmns/error.hpp>
#include <pmns/primes.hpp>

#include "python/src/integers.hpp"

namespace pmns::python {
namespace {

// In GMP, and so in gmpy2, the Baillie-PSW test stands for this many rounds.
constexpr std::int64_t kBailliePswRounds = 24;

bool is_prime(Index x, Index round_count) {
  const Integer n = integer(x, "the number to test", kMaxPowmodBits);
  const std::int64_t extra =
      bounded(round_count, "the count of rounds", 0, std::numeric_limits<std::uint32_t>::max()) -
      kBailliePswRounds;
  // No composite below 2^64 passes the Baillie-PSW test.
  if (bits_of(n) <= 64) return is_probable_prime(n);
  return released([&] {
    return is_stronger_probable_prime(n,
                                      static_cast<std::uint64_t>(std::max<std::int64_t>(extra, 0)));
  });
}

template <auto Search>
nb::int_ prime_beside(Index x, Index thread_argument) {
  const int threads = thread_count(thread_argument);
  const Integer n = integer(x, "the start of the search", kMaxConstantTimeBits);
  return to_python(released(n, 4 * bits_of(n), [&] { return Search(n, threads); }));
}

int symbol(Index x, Index y) {
  const Integer n = integer(y, "the modulus", kMaxPowmodBits);
  const Integer a = integer(x, "the number", kMaxPowmodBits);
  if (mpz_even_p(n.get_mpz_t()) != 0) throw Error("the Jacobi symbol needs an odd modulus");
  return released(n, 16 + bits_of(a) / 4096,
                  [&] { return mpz_jacobi(a.get_mpz_t(), n.get_mpz_t()); });
}

}  // namespace

void bind_primes(nb::module_& module) {
  module.def("is_prime", is_prime, "x"_a, "n"_a = 25,
             "Return whether x is a probable prime. Nothing below 2 is.\n\n"
             "As in gmpy2, this is the Baillie-PSW test and n - 24 rounds of Miller-Rabin.");
  module.def("next_prime", prime_beside<next_prime>, "x"_a, "threads"_a = 1,
             "Return the least probable prime above x.");
  module.def("prev_prime", prime_beside<prev_prime>, "x"_a, "threads"_a = 1,
             "Return the greatest probable prime below x, which is at least 3.");
  module.def("jacobi", symbol, "x"_a, "y"_a,
             "Return the Jacobi symbol of x over an odd y. The time depends on the values.");
  module.def(
      "named_prime", [](const std::string& name) { return to_python(named_prime(name)); }, "name"_a,
      "Return a standard prime, such as 'ffdhe2048' or 'p256'.");
  module.def("prime_names", prime_names, "Return the names that named_prime takes.");
}

}  // namespace pmns::python
