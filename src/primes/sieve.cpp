#include "primes/sieve.hpp"

#include "parallel/batch.hpp"
#include "support/division.hpp"
#include "support/watch.hpp"

namespace pmns::detail {

Mask PlaceSet::any() const {
  std::uint32_t all = 0;
  for (const std::uint32_t word : words_) all |= word;
  return ~zero_mask(all);
}

std::size_t PlaceSet::take() {
  std::uint64_t least = 0;
  std::uint32_t bit = 0;
  for (std::size_t i = 0; i < words_.size(); ++i) {
    const Mask here = zero_mask(bit) & ~zero_mask(words_[i]);
    const std::uint32_t lowest = words_[i] & -words_[i] & static_cast<std::uint32_t>(here);
    least |= 32 * i & here;
    bit |= lowest;
    words_[i] ^= lowest;
  }
  for (std::uint64_t k = 1; k < 32; ++k) least |= k & mask_of(bit >> k & 1);
  return least;
}

void PlaceSet::insert_if(Mask mask, std::size_t place) {
  for (std::size_t i = 0; i < words_.size(); ++i) {
    words_[i] |= static_cast<std::uint32_t>(mask & zero_mask(i ^ place / 32)) & 1U << place % 32;
  }
}

// Each stretch of q places has one to strike, and every word of the stretch is written.
void PlaceSet::strike(std::uint64_t first, std::uint64_t q) {
  using Quad [[gnu::vector_size(16), gnu::may_alias, gnu::aligned(4)]] = std::uint32_t;
  auto* const quads = reinterpret_cast<Quad*>(words_.data());
  for (std::uint64_t low = 0, end = count(); low < end; low += q) {
    const auto place = static_cast<std::uint32_t>(low + first);
    const Quad bit = Quad{} + (1U << place % 32);
    Quad distance = Quad{0, 1, 2, 3} + static_cast<std::uint32_t>(low / kStep * 4 - place / 32);
    for (std::uint64_t i = low / kStep; i * kStep < std::min(low + q, end); ++i, distance += 4) {
      quads[i] &= ~(bit & (distance == 0));
    }
  }
}

void PlaceSet::intersect(const PlaceSet& other) {
  for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= other.words_[i];
}

// By Eratosthenes, in segments whose odd numbers fill the first-level cache.
Sieve::Sieve(std::uint32_t limit, bool safe, bool down) : safe_(safe), down_(down) {
  constexpr std::uint64_t kSegment = 1 << 16;
  for (std::uint64_t low = 2, high = 0; low < limit; low = high) {
    checkpoint();
    high = std::min<std::uint64_t>({low * low, low + kSegment, limit});
    std::vector<std::uint8_t> prime((high - low) / 2, 1);  // low + 2i + 1
    for (const std::uint64_t q : primes_) {
      if (q * q >= high) break;
      for (std::uint64_t i = (q * ((low + q - 1) / q | 1) - low) / 2; i < prime.size(); i += q) {
        prime[i] = 0;
      }
    }
    std::size_t found = primes_.size();
    primes_.resize(found + static_cast<std::size_t>(std::ranges::count(prime, 1)) + 1);
    for (std::size_t i = 0; i < prime.size(); found += prime[i++]) {
      primes_[found] = static_cast<std::uint32_t>(low + 2 * i + 1);
    }
    primes_.pop_back();
  }
}

// One pass over the limbs of the start serves as many primes as have a product that fits a limb.
void Sieve::strike(PlaceSet& places, LimbSpan start, std::size_t first, std::size_t end) const {
  while (first < end) {
    checkpoint();
    std::uint64_t product = 1;
    std::size_t last = first;
    while (last < end && (Uint128{product} * primes_[last]) >> 62 == 0) product *= primes_[last++];
    const Uint128 rest = folded(start, product);
    for (; first < last; ++first) {
      const std::uint64_t q = primes_[first];
      const SmallDivisor modulo_q(q);
      const std::uint64_t r = modulo_q(rest);
      const std::uint64_t over_step = safe_ ? (q % 4 == 3 ? q + 1 : 3 * q + 1) / 4 : (q + 1) / 2;
      places.strike(modulo_q((down_ ? r : q - r) * over_step), q);
      if (safe_) places.strike(modulo_q((q + 1 - r) * over_step), q);
    }
  }
}

PlaceSet Sieve::survivors(LimbSpan start, std::size_t count, int threads) const {
  std::vector shares(index(threads), PlaceSet(count, true));
  for_each_index(shares.size(), threads, [&](std::size_t i) {
    on_wiped_stack(0, [&] {
      strike(shares[i], start, primes_.size() * i / shares.size(),
             primes_.size() * (i + 1) / shares.size());
    });
  });
  for (const PlaceSet& share : shares) shares[0].intersect(share);
  return shares[0];
}

}  // namespace pmns::detail
