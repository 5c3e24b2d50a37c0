#include "algorithms/products.hpp"

namespace pmns::detail {

// One plan cannot suit exponents of very different lengths, so those under a quarter of the longest
// wait for the next. That adds at most a third to the squares.
Buffer product_of_powers(const Backend& backend, std::span<Term> terms, Threads threads) {
  // Up to this many terms go together whatever their lengths, since Straus takes them.
  constexpr std::size_t kFewTerms = 16;
  Buffer r = backend.copy_of(backend.one());
  while (!terms.empty()) {
    Workload work{.longest = std::ranges::max(terms, {}, &Term::bits).bits};
    const std::size_t least = terms.size() > kFewTerms ? work.longest / 4 : 0;
    const auto is_long = [&](const Term& term) { return term.bits > least; };
    const std::span rest(std::partition(terms.begin(), terms.end(), is_long), terms.end());
    work.terms = terms.size() - rest.size();
    for (const Term& term : terms.first(work.terms)) work.bits += term.bits;
    work.threads = useful_threads(backend, work.bits / 16, threads);
    const std::array plans = {plan_straus(backend, work), plan_buckets(backend, work),
                              plan_bos_coster(backend, work)};
    const ProductPlan& plan = *std::ranges::min_element(plans, {}, &ProductPlan::cost);
    backend.mul(r.data(), r.data(), plan.run(terms.first(work.terms)).data());
    terms = rest;
  }
  return r;
}

}  // namespace pmns::detail
