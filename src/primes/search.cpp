#include "primes/search.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <pmns/powm.hpp>
#include <pmns/primes.hpp>

#include "field/state.hpp"
#include "lanes/lanes.hpp"
#include "primes/sieve.hpp"
#include "simd/rounding.hpp"
#include "support/integers.hpp"

namespace pmns {
namespace detail {
namespace {

constexpr std::size_t kMaxCandidates = 1 << 24;

// Below this size GMP has its answer before a sieve and a batch are set up.
constexpr std::size_t kLeastSieveBits = 120;

// One more prime in the sieve should cost as much as the tests that it saves. A test grows nearly
// as the cube of the size and a division as the size, and a search takes tests in proportion to the
// size, or for a safe prime to its square. No candidate may itself be one of the sieve's primes.
std::uint64_t sieve_limit(const Progression& candidates, std::uint64_t bits) {
  bits = std::min<std::uint64_t>(bits, 1 << 15);
  const std::uint64_t cube = bits * bits * bits;
  const std::uint64_t best = candidates.safe ? cube * bits >> 19 : cube >> 14;
  const std::uint64_t limit = std::clamp(best, 4 * bits, kMaxSieveLimit);
  return candidates.start / 2 < limit ? candidates.start.get_ui() / 2 : limit;
}

// Enough that a second sieve is seldom needed.
std::size_t candidate_count(bool safe, std::size_t bits) {
  bits = std::min(bits, kMaxCandidates);
  return std::min(safe ? bits * bits : 2 * bits, kMaxCandidates);
}

// The chance of a prime within that distance, by the prime number theorem, or of a safe prime by
// Hardy and Littlewood's conjecture.
double chance_within(const mpz_class& distance, std::size_t bits, bool safe) {
  const DefaultRounding rounding;
  constexpr double kTwinPrimeConstant = 0.66016;
  const double log = std::log(2.0) * static_cast<double>(bits);
  return 1 - std::exp(-distance.get_d() * (safe ? kTwinPrimeConstant / log / log : 1 / log));
}

// Fermat's test to the base 2, which is all that most composites need, runs on the whole group.
std::optional<mpz_class> first_prime(const std::vector<mpz_class>& group,
                                     const PrimeSearch& search) {
  std::vector<mpz_class> exponents = group;
  for (mpz_class& exponent : exponents) --exponent;
  const std::array<mpz_class, 1> two = {2};
  const std::vector<mpz_class> powers = powm_batch(two, exponents, group, search.threads);
  for (std::size_t i = 0; i < group.size(); ++i) {
    if (powers[i] != 1 || (search.safe && !is_probable_prime(group[i] / 2))) continue;
    if (is_probable_prime(group[i])) return group[i];
  }
  return std::nullopt;
}

}  // namespace

mpz_class prime_above(const mpz_class& n, const PrimeSearch& search) {
  const std::size_t group_size =
      index(lane_kernels(usable_features()).lanes * checked_threads(search.threads));
  // The least of each kind is the only one outside its progression.
  const int least = search.safe ? 5 : 2;
  if (n < least) return least;
  const std::size_t bits = mpz_sizeinbase(n.get_mpz_t(), 2);
  Progression candidates{(n + 1) | (search.safe ? 3 : 1), candidate_count(search.safe, bits),
                         search.safe};
  const auto report = [&](std::string_view stage, double done) {
    if (search.progress) search.progress(stage, done);
  };
  for (;; candidates.start = candidates[candidates.count]) {
    const std::vector<std::size_t> left =
        survivors(candidates, sieve_limit(candidates, bits), search.threads,
                  [&](double done) { report("sieving", done); });
    for (std::size_t i = 0; i < left.size();) {
      std::vector<mpz_class> group;
      while (i < left.size() && group.size() < group_size) group.push_back(candidates[left[i++]]);
      report("testing candidates", chance_within(group.front() - n, bits, search.safe));
      if (auto prime = first_prime(group, search)) return *std::move(prime);
    }
  }
}

}  // namespace detail

mpz_class next_prime(const mpz_class& n, int threads) {
  detail::checked_threads(threads);
  if (mpz_sizeinbase(n.get_mpz_t(), 2) >= detail::kLeastSieveBits) {
    return detail::prime_above(n, {.threads = threads});
  }
  mpz_class prime;
  mpz_nextprime(prime.get_mpz_t(), n.get_mpz_t());
  return prime;
}

}  // namespace pmns
