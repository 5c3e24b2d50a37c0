// Strikes the numbers with a small factor out of an arithmetic progression, in constant time.
#pragma once

#include "support/limbs.hpp"

namespace pmns::detail {

/// A secret set of the numbers below a public count, which is a multiple of kStep.
class PlaceSet {
 public:
  static constexpr std::size_t kStep = 128;

  PlaceSet(std::size_t count, bool full) : words_(count / 32, full ? ~std::uint32_t{0} : 0) {}

  [[nodiscard]] std::size_t count() const { return 32 * words_.size(); }
  [[nodiscard]] Mask any() const;
  /// Removes the least, and returns it. An empty set gives 0.
  std::size_t take();
  void insert_if(Mask mask, std::size_t place);
  /// Removes every place that is `first` modulo q, where first < q.
  void strike(std::uint64_t first, std::uint64_t q);
  void intersect(const PlaceSet& other);

 private:
  WipedVector<std::uint32_t> words_;
};

/// The candidates are start + 2i for an odd start, or for safe primes start + 4i, where start is 3
/// modulo 4. Going `down`, they are start - 2i.
class Sieve {
 public:
  Sieve(std::uint32_t limit, bool safe, bool down = false);

  [[nodiscard]] std::uint64_t step() const { return safe_ ? 4 : 2; }
  /// The i below `count` for which no odd prime below the limit divides the candidate p, nor for
  /// safe primes (p - 1) / 2.
  [[nodiscard]] PlaceSet survivors(LimbSpan start, std::size_t count, int threads) const;

 private:
  void strike(PlaceSet& places, LimbSpan start, std::size_t first, std::size_t end) const;

  bool safe_;
  bool down_;
  std::vector<std::uint32_t> primes_;
};

}  // namespace pmns::detail
