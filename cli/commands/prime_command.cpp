#include "cli/commands/prime_command.hpp"

#include <fmt/format.h>

#include <pmns/pmns.hpp>
#include <random>

#include "cli/errors.hpp"
#include "cli/input/modulus.hpp"
#include "cli/progress.hpp"
#include "primes/search.hpp"
#include "support/integers.hpp"

namespace pmns::cli {
namespace {

using namespace std::chrono_literals;

int test_number(const PrimeRequest& request) {
  const mpz_class n = read_modulus(request.number).value;
  if (detail::bit_length(n) > kMaxFieldBits) {
    throw Error(fmt::format("the number has {} bits, over the limit of {}", detail::bit_length(n),
                            kMaxFieldBits));
  }
  const bool prime = is_probable_prime(n);
  const bool passed = prime && (!request.safe || is_probable_prime(n / 2));
  fmt::print("{}\n", !prime         ? "not prime"
                     : !passed      ? "prime, but not safe"
                     : request.safe ? "safe prime"
                                    : "prime");
  return passed ? 0 : kExitCheckFailed;
}

/// The first prime from a random start on, unless that has too many bits.
template <class Generator>
mpz_class find_prime(const PrimeRequest& request, Generator generator) {
  const int bits = *request.bits;
  if (request.safe && bits < 3) throw Error("no safe prime has 2 bits: the least is 5");
  Progress progress(1000ms);
  const detail::PrimeSearch search{
      request.safe, request.threads,
      [&](std::string_view stage, double done) { progress.report(stage, done); }};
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
  const mpz_class prime = request.seed ? find_prime(request, std::mt19937_64(*request.seed))
                                       : find_prime(request, std::random_device());
  fmt::print("{}\n", request.hex ? "0x" + prime.get_str(16) : prime.get_str());
  return 0;
}

}  // namespace pmns::cli
