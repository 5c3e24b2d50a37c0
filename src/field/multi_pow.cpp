// Field: products of powers.
#include <pmns/field.hpp>

#include "field/batch_errors.hpp"
#include "field/inverse.hpp"
#include "field/inverse_batch.hpp"
#include "field/products.hpp"

namespace pmns {
namespace detail {
namespace {

// Up to this many terms go together whatever their lengths, since Straus takes them.
constexpr std::size_t kFewTerms = 16;

std::size_t longest_of(std::span<const Term> terms) {
  return std::ranges::max(terms, {}, &Term::bits).bits;
}

Buffer product_of_like_terms(const FieldState& state, std::span<const Term> terms) {
  const Backend& backend = *state.backend;
  Workload work{.terms = terms.size(), .longest = longest_of(terms)};
  for (const Term& term : terms) work.bits += term.bits;
  work.threads = useful_threads(backend, work.bits / 16, state.threads);
  const StrausPlan straus = plan_straus(backend, work);
  const BucketPlan buckets = plan_buckets(backend, work);
  const BosCosterPlan chain = plan_bos_coster(backend, work);
  if (chain.cost < std::min(straus.cost, buckets.cost)) {
    return bos_coster_product(state, terms, work, chain);
  }
  return buckets.cost < straus.cost ? bucket_product(state, terms, work, buckets)
                                    : straus_product(state, terms, work, straus);
}

// One plan cannot suit exponents of very different lengths, so those under a quarter of the longest
// wait for the next. That adds at most a third to the squares.
Buffer product_of(const FieldState& state, std::span<Term> terms) {
  const Backend& backend = *state.backend;
  Buffer r = backend.element();
  backend.copy(r.data(), backend.one());
  while (!terms.empty()) {
    const std::size_t least = terms.size() > kFewTerms ? longest_of(terms) / 4 : 0;
    const auto rest = std::partition(terms.begin(), terms.end(),
                                     [&](const Term& term) { return term.bits > least; });
    const auto count = static_cast<std::size_t>(rest - terms.begin());
    backend.mul(r.data(), r.data(), product_of_like_terms(state, terms.first(count)).data(),
                Threads::all);
    terms = terms.subspan(count);
  }
  return r;
}

}  // namespace
}  // namespace detail

void Field::multi_pow_vartime(Element& r, std::span<const Element> bases,
                              std::span<const mpz_class> exponents) const {
  const detail::FieldState& state = *state_;
  detail::check_lengths({bases.size(), exponents.size()});
  state.check_destination(r);
  std::vector<detail::Placed> to_invert;
  std::vector<detail::Settled> settled;
  settled.reserve(bases.size());
  detail::check_items(bases.size(), [&](std::size_t i) {
    const detail::Word* base = settled.emplace_back(state.read(bases[i])).data();
    if (exponents[i] < 0) to_invert.push_back({base, i});
  });
  const detail::Rows inverses = detail::inverted_batch(state, to_invert, detail::Timing::variable);

  std::vector<detail::Term> terms;
  terms.reserve(bases.size());
  for (std::size_t i = 0, inverted = 0; i < bases.size(); ++i) {
    const mpz_class& exponent = exponents[i];
    if (exponent == 0) continue;
    terms.push_back({exponent < 0 ? inverses[inverted++] : settled[i].data(),
                     detail::limbs_in_place(exponent), mpz_sizeinbase(exponent.get_mpz_t(), 2)});
  }
  const detail::Buffer product = detail::product_of(state, terms);
  state.write(r, [&](detail::Word* out) { state.backend->copy(out, product.data()); });
}

}  // namespace pmns
