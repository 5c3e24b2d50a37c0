// Field: batches. Each checks all its arguments before it writes any result.
#include "algorithms/inverse.hpp"
#include "algorithms/windows.hpp"
#include "field/state.hpp"
#include "powm/powm.hpp"

namespace pmns {

using namespace detail;

namespace {

void check_batch(const FieldState& state, std::span<Element> r,
                 std::initializer_list<std::size_t> lengths) {
  common_length(lengths);
  check_items(r.size(), [&](std::size_t i) { state.check_destination(r[i]); });
}

// Checks the operands. If they overlap the results, other than element for element, it copies them.
std::span<const Element> apart(const FieldState& state, std::span<const Element> a,
                               std::span<const Element> r, std::vector<Element>& copy) {
  check_items(a.size(), [&](std::size_t i) { state.check(a[i]); });
  const std::less<> before;
  if (a.data() == r.data() || !before(a.data(), r.data() + r.size()) ||
      !before(r.data(), a.data() + a.size())) {
    return a;
  }
  return copy = {a.begin(), a.end()};
}

void raise_in_pairs(const FieldState& state, std::span<Element> r, std::span<const Operand> bases,
                    std::span<const Power> powers) {
  const Backend& backend = *state.backend;
  for_each_index(divide_up(r.size(), 2), state.threads, [&](std::size_t pair) {
    const std::size_t i = 2 * pair, j = std::min(i + 1, r.size() - 1);
    const LimbSpan &e = powers[i].exponent, &f = powers[j].exponent;
    on_wiped_stack(backend.modulus_limbs(), [&] {
      // The longer exponent goes alone until the two are level.
      const std::size_t longest = 64 * std::max(e.size(), f.size()),
                        both = i == j ? 0 : 64 * std::min(e.size(), f.size());
      const std::size_t lead = e.size() >= f.size() ? i : j, other = i + j - lead;
      Buffer x = backend.element(), y = backend.copy_of(backend.one());
      FixedWindows first(backend, bases[lead].data(), longest);
      first.advance(x.data(), {&powers[lead].exponent, 1}, both, longest, true);
      if (both > 0) {
        FixedWindows second(backend, bases[other].data(), longest);
        const FixedWindows::Run runs[] = {{&first, x.data(), {&powers[lead].exponent, 1}},
                                          {&second, y.data(), {&powers[other].exponent, 1}}};
        FixedWindows::advance(runs, 0, both, both == longest);
      }
      state.store(r[other], y.data());
      state.store(r[lead], x.data());
    });
  });
}

}  // namespace

std::vector<Operand> FieldState::read(std::span<const Element> a) const {
  std::vector<Operand> operands(a.size());
  check_items(a.size(), [&](std::size_t i) { operands[i] = read(a[i]); });
  return operands;
}

void FieldState::mul_pair(Element* r, const Element* a, const Element* b) const {
  if (is_loose(a[0]) || is_loose(a[1]) || is_loose(b[0]) || is_loose(b[1])) {
    mul(r[0], a[0], b);
    return mul(r[1], a[1], b + 1);
  }
  backend->mul_pair({destination(r[0]), words(a[0]), words(b[0])}, *backend,
                    {destination(r[1]), words(a[1]), words(b[1])}, {});
  r[0].magnitude_ = r[1].magnitude_ = 1;
}

void Field::mul_batch(std::span<Element> r, std::span<const Element> a,
                      std::span<const Element> b) const {
  const FieldState& state = *state_;
  check_batch(state, r, {r.size(), a.size(), b.size()});
  std::vector<Element> copies[2];
  a = apart(state, a, r, copies[0]);
  b = apart(state, b, r, copies[1]);
  const std::size_t step = state.backend->pairs_with(*state.backend) ? 2 : 1;
  for_each_index(divide_up(r.size(), step), useful_threads(*state.backend, r.size(), state.threads),
                 [&](std::size_t k) {
                   const std::size_t i = step * k;
                   if (step == 2 && i + 1 < r.size()) return state.mul_pair(&r[i], &a[i], &b[i]);
                   state.mul(r[i], a[i], &b[i]);
                 });
}

void Field::pow_batch(std::span<Element> r, std::span<const Element> a,
                      std::span<const mpz_class> exponents) const {
  const FieldState& state = *state_;
  const Backend& backend = *state.backend;
  check_batch(state, r, {r.size(), a.size(), exponents.size()});
  std::vector<Element> copy;
  a = apart(state, a, r, copy);
  std::vector<Operand> bases(r.size());
  std::vector<Power> powers(r.size());
  for_each_item(r.size(), state.threads, [&](std::size_t i) {
    bases[i] = state.base_for(a[i], exponents[i]);
    powers[i] = {backend.divisor().limbs(), limbs_in_place(exponents[i]),
                 state.automatic && has_rival_in_lanes(backend)};
  });

  const PowerGroups groups(powers, backend.features(), kind_as_rival(backend), state.threads);
  if (groups.count() == r.size() && r.size() >= 2 * state.threads.size() &&
      backend.pairs_with(backend)) {
    return raise_in_pairs(state, r, bases, powers);
  }
  groups.for_each([&](std::size_t /*k*/, PowerGroups::Group group) {
    if (const std::size_t i = group[0]; group.size() == 1) {
      const LimbSpan e = powers[i].exponent;
      return state.write(
          r[i], [&](Word* out) { power(backend, out, bases[i].data(), e, 64 * e.size()); });
    }
    const std::vector<Limbs> results =
        groups.in_lanes(group, [&](std::size_t i) { return backend.to_limbs(bases[i].data()); });
    for (std::size_t lane = 0; lane < group.size(); ++lane) {
      state.write(r[group[lane]], [&](Word* out) { backend.from_limbs(out, results[lane]); });
    }
  });
}

void Field::inverse_batch(std::span<Element> r, std::span<const Element> a) const {
  const FieldState& state = *state_;
  check_batch(state, r, {r.size(), a.size()});
  const std::vector<Operand> operands = state.read(a);
  std::vector<Placed> elements(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) elements[i] = {operands[i].data(), i};
  const Rows inverses = inverted_batch(*state.backend, elements, Timing::constant, state.threads);
  for (std::size_t i = 0; i < r.size(); ++i) state.store(r[i], inverses[i]);
}

}  // namespace pmns
