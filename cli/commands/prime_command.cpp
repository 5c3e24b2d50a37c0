#include <pmns/pmns.hpp>

#include "cli/commands/commands.hpp"
#include "cli/errors.hpp"
#include "cli/file_guard.hpp"
#include "cli/input/modulus.hpp"
#include "cli/progress.hpp"
#include "primes/primes.hpp"
#include "support/files.hpp"
#include "support/integers.hpp"

namespace pmns::cli {
namespace {

using namespace std::chrono_literals;

int test_number(const PrimeRequest& request) {
  const mpz_class n = read_modulus(request.number).value;
  if (detail::bit_length(n) > kMaxFieldBits) {
    refuse("the number has {} bits, over the limit of {}", detail::bit_length(n), kMaxFieldBits);
  }
  const bool prime = is_probable_prime(n);
  const bool passed = prime && (!request.safe || is_probable_prime(n / 2));
  fmt::print("{}\n", !prime         ? "not prime"
                     : !passed      ? "prime, but not safe"
                     : request.safe ? "safe prime"
                                    : "prime");
  return passed ? 0 : kExitCheckFailed;
}

/// The first prime from a start that the seed gives, unless that has too many bits.
mpz_class seeded_prime(int bits, std::uint64_t seed, const detail::PrimeSearch& search) {
  std::mt19937_64 generator(seed);
  const mpz_class least = detail::power_of_two(bits - 1);
  for (;;) {
    mpz_class start;
    for (int filled = 0; filled < bits; filled += 32) {
      start = (start << 32) + static_cast<std::uint32_t>(generator());
    }
    mpz_class prime = detail::prime_above(least + start % least - 1, search);
    if (prime < 2 * least) return prime;
  }
}

}  // namespace

int run_prime(const PrimeRequest& request) {
  if (!request.bits) return test_number(request);
  const int bits = *request.bits;
  if (request.safe && bits < 3) throw Error("no safe prime has 2 bits: the least is 5");
  Progress progress(1000ms);
  const detail::PrimeSearch search{request.safe, request.threads, [&](double done) {
                                     progress.report("testing candidates", done);
                                   }};
  const mpz_class prime = request.seed ? seeded_prime(bits, *request.seed, search)
                                       : detail::random_prime(detail::index(bits), search);
  detail::write_atomically(kStandardOutput,
                           (request.hex ? "0x" + prime.get_str(16) : prime.get_str()) + "\n",
                           !request.seed);
  return 0;
}

}  // namespace pmns::cli
