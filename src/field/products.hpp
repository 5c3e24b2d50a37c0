// Three ways to multiply powers together, for public exponents. Each can say what it would cost.
#pragma once
#include <span>

#include "field/factor.hpp"
#include "field/state.hpp"
#include "parallel/batch.hpp"

namespace pmns::detail {

/// base^exponent, where the exponent has `bits` bits, and at least one.
struct Term {
  const Word* base;
  std::span<const mp_limb_t> exponent;
  std::size_t bits;
};

/// The size of a product of at least one term.
struct Workload {
  std::size_t terms = 0;
  std::size_t longest = 0;  ///< in bits
  std::size_t bits = 0;     ///< of all the exponents
  int threads = 1;
};

/// What one thread may take for tables, buckets or copies.
inline constexpr std::size_t kProductBytes = std::size_t{16} << 20;

/// The cost of clearing the room for an element or a factor, and of missing it in the cache.
inline constexpr std::size_t kRoomCost = 250;

/// Straus (1964): each base has a table of odd powers, and a group of bases shares its squares.
struct StrausPlan {
  Form form = Form::quick;
  std::size_t width = 1;
  std::size_t groups = 1;
  std::size_t cost = SIZE_MAX;  ///< for the busiest thread
};

StrausPlan plan_straus(const Backend& backend, const Workload& work);
Buffer straus_product(const FieldState& state, std::span<const Term> terms, const Workload& work,
                      const StrausPlan& plan);

/// Pippenger (1976): in each window of the exponents, the bases with one digit share a bucket. A
/// pass over the bases serves several windows, so that preparing a base pays.
struct BucketPlan {
  std::size_t width = 1;
  std::size_t windows_per_pass = 1;
  std::size_t slices = 1;       ///< of the terms, where there are more threads than windows
  std::size_t cost = SIZE_MAX;  ///< for the busiest thread
};

BucketPlan plan_buckets(const Backend& backend, const Workload& work);
Buffer bucket_product(const FieldState& state, std::span<const Term> terms, const Workload& work,
                      const BucketPlan& plan);

/// Bos and Coster (in de Rooij, Eurocrypt 1994): the largest exponent loses the next largest, at
/// the price of one product. That takes the fewest products, but none of them shares a factor.
struct BosCosterPlan {
  std::size_t groups = 1;
  std::size_t cost = SIZE_MAX;  ///< for the busiest thread
};

BosCosterPlan plan_bos_coster(const Backend& backend, const Workload& work);
Buffer bos_coster_product(const FieldState& state, std::span<const Term> terms,
                          const Workload& work, const BosCosterPlan& plan);

/// Part i of `parts` that differ in length by at most one.
inline std::span<const Term> part_of(std::span<const Term> terms, std::size_t i,
                                     std::size_t parts) {
  const std::size_t first = terms.size() * i / parts;
  return terms.subspan(first, terms.size() * (i + 1) / parts - first);
}

/// Multiplies together what product(r, group, threads) gives for each group of the terms.
template <class Product>
Buffer product_by_groups(const FieldState& state, std::span<const Term> terms, std::size_t groups,
                         int threads, Product product) {
  const Backend& backend = *state.backend;
  std::vector<Buffer> products(groups);
  for_each_index(groups, threads, state.scheduler, [&](std::size_t i) {
    products[i] = backend.element();
    product(products[i].data(), part_of(terms, i, groups),
            groups == 1 ? Threads::all : Threads::one);
  });
  for (std::size_t i = 1; i < groups; ++i) {
    backend.mul(products[0].data(), products[0].data(), products[i].data(), Threads::all);
  }
  return std::move(products[0]);
}

}  // namespace pmns::detail
