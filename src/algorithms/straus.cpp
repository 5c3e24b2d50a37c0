#include "algorithms/products.hpp"
#include "support/watch.hpp"

namespace pmns::detail {
namespace {

constexpr std::size_t kMaxStrausWidth = 8;

struct StrausPlan {
  Form form = Form::quick;
  std::size_t width = 1;
  std::size_t groups = 1;
  std::size_t cost = SIZE_MAX;
};

// The odd digit of an exponent that comes next, from the top, and the place of its lowest bit.
struct Window {
  std::size_t place = SIZE_MAX;  // if none is left
  std::size_t digit = 0;
};

Window window_below(const Term& term, std::size_t end, std::size_t width) {
  while (end > 0 && bits_at(term.exponent, end - 1, 1) == 0) --end;
  if (end == 0) return {};
  const std::size_t first = end - std::min(end, width);
  const mp_limb_t bits = bits_at(term.exponent, first, end - first);
  const int zeros = std::countr_zero(bits);
  return {first + index(zeros), bits >> zeros};
}

void interleave_powers(const Backend& backend, Word* r, std::span<const Term> terms,
                       const StrausPlan& plan) {
  const std::size_t entries = std::size_t{1} << (plan.width - 1);
  Rows odd_powers(terms.size() * entries, index(backend.traits(plan.form).words));
  Buffer square = backend.element();
  SharedFactor step(backend, entries - 1);
  std::vector<Window> windows(terms.size());
  std::size_t longest = 0;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    checkpoint();
    const Term& term = terms[i];
    backend.prepare(odd_powers[i * entries], term.base, plan.form);
    const std::size_t needed = std::size_t{1} << (std::min(plan.width, term.bits) - 1);
    if (needed > 1) {
      backend.sqr(square.data(), term.base);
      step.set(square.data());
    }
    for (std::size_t k = 1; k < needed; ++k) {
      step.times(r, k == 1 ? term.base : r);
      backend.prepare(odd_powers[i * entries + k], r, plan.form);
    }
    windows[i] = window_below(term, term.bits, plan.width);
    longest = std::max(longest, windows[i].place + 1);
  }

  backend.copy(r, backend.one());
  for (std::size_t place = longest; place-- > 0;) {
    checkpoint();
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (windows[i].place != place) continue;
      const Word* factor = odd_powers[i * entries + windows[i].digit / 2];
      backend.mul_prepared(r, r, factor, plan.form);
      windows[i] = window_below(terms[i], place, plan.width);
    }
    if (place > 0) backend.sqr(r, r);
  }
}

StrausPlan cheapest_straus(const Backend& backend, const Workload& work) {
  const BackendTraits& traits = backend.traits();
  // A few bases are mostly squares, which threads can share only within each multiplication.
  const bool few = traits.parts > 1 && work.terms < 4 * work.threads.size();
  const std::size_t threads = few ? 1 : std::min(work.terms, work.threads.size());
  StrausPlan best;
  for (const Form form : {Form::quick, Form::compact}) {
    const FactorTraits& factor = backend.traits(form);
    for (std::size_t width = 1; width <= kMaxStrausWidth; ++width) {
      const std::size_t entries = std::size_t{1} << (width - 1);
      const std::size_t fitting = kProductBytes / (entries * index(factor.words) * sizeof(Word));
      if (fitting == 0 || width > work.longest) break;
      const std::size_t rounds = divide_up(work.terms, fitting * threads);
      const std::size_t table = (entries > 1 ? index(traits.sqr_cost) : 0) +
                                shared_factor_cost(backend, entries - 1) +
                                entries * (index(factor.prepare_cost) + kRoomCost);
      const std::size_t products = work.bits / (width + 1) + work.terms / 2;
      const std::size_t cost =
          rounds * work.longest * index(traits.sqr_cost) +
          (work.terms * table + products * index(factor.mul_cost + factor.scan_cost)) / threads;
      if (cost < best.cost) best = {form, width, std::min(work.terms, rounds * threads), cost};
    }
  }
  return best;
}

}  // namespace

ProductPlan plan_straus(const Backend& backend, const Workload& work) {
  const StrausPlan plan = cheapest_straus(backend, work);
  return plan_by_groups(backend, plan.cost, plan.groups, work.threads,
                        [&backend, plan](Word* r, std::span<const Term> group) {
                          interleave_powers(backend, r, group, plan);
                        });
}

void power_vartime(const Backend& backend, Word* r, const Word* a, const mpz_class& exponent) {
  if (exponent == 0) return backend.copy(r, backend.one());
  const Term term{a, limbs_in_place(exponent), mpz_sizeinbase(exponent.get_mpz_t(), 2)};
  interleave_powers(backend, r, {&term, 1}, cheapest_straus(backend, {1, term.bits, term.bits}));
}

}  // namespace pmns::detail
