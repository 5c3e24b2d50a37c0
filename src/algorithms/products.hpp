// Powers and products of powers, for public exponents.
#pragma once
#include "algorithms/tables.hpp"

namespace pmns::detail {

/// base^exponent, where the exponent has `bits` bits, and at least one.
struct Term {
  const Word* base;
  LimbSpan exponent;
  std::size_t bits;
};

/// r = a^|exponent|, by sliding windows. r may alias a.
void power_vartime(const Backend& backend, Word* r, const Word* a, const mpz_class& exponent);

/// The product of the terms, which it reorders, by whichever of the three ways below costs least.
Buffer product_of_powers(const Backend& backend, std::span<Term> terms, Threads threads);

/// The size of a product of at least one term.
struct Workload {
  std::size_t terms = 0;
  std::size_t longest = 0;  ///< in bits
  std::size_t bits = 0;     ///< of all the exponents
  Threads threads{};
};

/// What one thread may take for tables, buckets or copies.
inline constexpr std::size_t kProductBytes = std::size_t{16} << 20;

/// The cost of clearing the room for an element or a factor, and of missing it in the cache.
inline constexpr std::size_t kRoomCost = 250;

/// A way to multiply the terms together, and its cost for the busiest thread.
struct ProductPlan {
  std::size_t cost = SIZE_MAX;
  std::function<Buffer(std::span<const Term> terms)> run{};
};

/// Straus (1964): each base has a table of odd powers, and a group of bases shares its squares.
ProductPlan plan_straus(const Backend& backend, const Workload& work);

/// Pippenger (1976): in each window of the exponents, the bases with one digit share a bucket. A
/// pass over the bases serves several windows, so that preparing a base pays.
ProductPlan plan_buckets(const Backend& backend, const Workload& work);

/// Bos and Coster (in de Rooij, Eurocrypt 1994): the largest exponent loses the next largest, at
/// the price of one product. That takes the fewest products, but none of them shares a factor.
ProductPlan plan_bos_coster(const Backend& backend, const Workload& work);

/// Part i of `parts` that differ in length by at most one.
inline std::span<const Term> part_of(std::span<const Term> terms, std::size_t i,
                                     std::size_t parts) {
  const std::size_t first = terms.size() * i / parts;
  return terms.subspan(first, terms.size() * (i + 1) / parts - first);
}

/// The plan that multiplies together what product(r, group) gives for each group of the terms.
template <class Product>
ProductPlan plan_by_groups(const Backend& backend, std::size_t cost, std::size_t groups,
                           Threads threads, Product product) {
  return {cost, [=, &backend](std::span<const Term> terms) {
            std::vector products(groups, backend.element());
            for_each_index(groups, threads, [&](std::size_t i) {
              product(products[i].data(), part_of(terms, i, groups));
            });
            for (std::size_t i = 1; i < groups; ++i) {
              backend.mul(products[0].data(), products[0].data(), products[i].data());
            }
            return std::move(products[0]);
          }};
}

}  // namespace pmns::detail
