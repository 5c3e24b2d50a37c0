#include "primes/sieve.hpp"

#include <algorithm>
#include <atomic>

#include "parallel/batch.hpp"
#include "simd/rounding.hpp"
#include "support/integers.hpp"

namespace pmns::detail {
namespace {

using Primes = std::vector<std::uint64_t>;
using Marks = std::vector<std::atomic<bool>>;

// The odd numbers of a segment fill the first-level cache.
constexpr std::uint64_t kSegment = 1 << 16;
constexpr std::uint64_t kSegmentsPerReport = 256;

// The odd primes from an even `low` up to `high`, by Eratosthenes. `divisors` has all those up to
// the square root of `high`.
Primes primes_between(std::uint64_t low, std::uint64_t high, const Primes& divisors) {
  std::vector<std::uint8_t> prime((high - low) / 2, 1);  // low + 2i + 1
  const std::size_t size = prime.size();
  std::uint8_t* const flags = prime.data();
  if (low == 0 && size > 0) flags[0] = 0;
  for (const std::uint64_t q : divisors) {
    if (q * q >= high) break;
    const std::uint64_t multiple = q * std::max(q, (low / q + (low % q != 0 ? 1 : 0)) | 1);
    for (std::uint64_t i = (multiple - low) / 2; i < size; i += q) flags[i] = 0;
  }
  Primes primes(static_cast<std::size_t>(std::count(flags, flags + size, 1)) + 1);
  for (std::size_t i = 0, found = 0; i < size; found += flags[i++]) primes[found] = low + 2 * i + 1;
  primes.pop_back();
  return primes;
}

Primes primes_to_root_of(std::uint64_t limit) {
  if (limit <= 9) return {};
  const std::uint64_t root = mpz_class(sqrt(mpz_class(limit))).get_ui() + 1;
  return primes_between(0, root, primes_to_root_of(root));
}

// Marks each i for which step * i = distance modulo q.
void strike(Marks& marks, std::uint64_t q, std::uint64_t distance, unsigned long step) {
  for (; step > 1; step /= 2) distance = (distance + distance % 2 * q) / 2;
  for (std::uint64_t i = distance; i < marks.size(); i += q) {
    marks[i].store(true, std::memory_order_relaxed);
  }
}

// One pass over the limbs of the start serves as many primes as have a product that fits a limb.
void strike_multiples(Marks& marks, const Progression& candidates, const Primes& primes) {
  for (std::size_t i = 0; i < primes.size();) {
    std::uint64_t product = 1;
    std::size_t end = i;
    while (end < primes.size() && (Uint128{product} * primes[end]) >> 62 == 0) {
      product *= primes[end++];
    }
    const std::uint64_t to_multiple = mpz_cdiv_ui(candidates.start.get_mpz_t(), product);
    for (; i < end; ++i) {
      const std::uint64_t q = primes[i];
      const std::uint64_t distance = to_multiple % q;
      strike(marks, q, distance, candidates.step());
      if (candidates.safe) strike(marks, q, distance + 1 < q ? distance + 1 : 0, candidates.step());
    }
  }
}

}  // namespace

std::vector<std::size_t> survivors(const Progression& candidates, std::uint64_t limit, int threads,
                                   const std::function<void(double)>& progress) {
  const DefaultRounding rounding;  // for the fraction done
  const Primes divisors = primes_to_root_of(limit);
  Marks marks(candidates.count);
  const std::uint64_t segments = (limit + kSegment - 1) / kSegment;
  const std::uint64_t round = kSegmentsPerReport * index(threads);
  for (std::uint64_t first = 0; first < segments; first += round) {
    if (progress) progress(static_cast<double>(first) / static_cast<double>(segments));
    for_each_index(std::min(round, segments - first), threads, Scheduler::pthread,
                   [&](std::size_t i) {
                     const std::uint64_t low = (first + i) * kSegment;
                     const std::uint64_t high = std::min(low + kSegment, limit);
                     strike_multiples(marks, candidates, primes_between(low, high, divisors));
                   });
  }
  std::vector<std::size_t> left;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (!marks[i].load(std::memory_order_relaxed)) left.push_back(i);
  }
  return left;
}

}  // namespace pmns::detail
