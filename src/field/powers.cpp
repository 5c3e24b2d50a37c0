// Field: inverses, powers and products of powers.
#include "algorithms/inverse.hpp"
#include "algorithms/products.hpp"
#include "algorithms/windows.hpp"
#include "field/state.hpp"
#include "math/gcd.hpp"
#include "support/watch.hpp"

namespace pmns {

using namespace detail;

Operand FieldState::base_for(const Element& a, const mpz_class& exponent) const {
  if (sgn(exponent) >= 0) return read(a);
  return {nullptr, inverted(*backend, read(a).data())};
}

void Field::inverse(Element& r, const Element& a) const {
  state_->store(r, state_->base_for(a, -1).data());
}

void Field::inverse_vartime(Element& r, const Element& a) const {
  const Backend& backend = *state_->backend;
  auto [value, exists] = invert_modulo(backend.to_limbs(state_->read(a).data()),
                                       backend.divisor().limbs(), Timing::variable);
  if (exists == 0) refuse_inverse();
  state_->write(r, [&, &limbs = value](Word* out) { backend.from_limbs(out, std::move(limbs)); });
}

void Field::pow(Element& r, const Element& a, const mpz_class& exponent) const {
  const Operand base = state_->base_for(a, exponent);
  const LimbSpan limbs = limbs_in_place(exponent);
  state_->write(r, [&](Word* out) {
    threaded_power(*state_->backend, out, base.data(), limbs, 64 * limbs.size(), state_->threads);
  });
}

void Field::pow_bytes(Element& r, const Element& a, std::span<const std::uint8_t> exponent) const {
  const Operand base = state_->read(a);
  state_->write(r, [&](Word* out) {
    threaded_power(*state_->backend, out, base.data(), limbs_of(exponent), 8 * exponent.size(),
                   state_->threads);
  });
}

void Field::pow_vartime(Element& r, const Element& a, const mpz_class& exponent) const {
  const Backend& backend = *state_->backend;
  const Operand base = state_->base_for(a, exponent);
  state_->write(r, [&](Word* out) {
    on_wiped_stack(backend.modulus_limbs(),
                   [&] { power_vartime(backend, out, base.data(), exponent); });
  });
}

void Field::sqr_repeated(Element& r, const Element& a, std::int64_t count) const {
  if (count < 0) refuse("the count of squares is negative: {}", count);
  state_->store(r, state_->read(a).data(), a.magnitude());
  for (std::int64_t i = 0; i < count; ++i) {
    if (i % 64 == 0) checkpoint();
    state_->mul(r, r, nullptr);
  }
}

void Field::multi_pow_vartime(Element& r, std::span<const Element> bases,
                              std::span<const mpz_class> exponents) const {
  const FieldState& state = *state_;
  common_length({bases.size(), exponents.size()});
  state.check_destination(r);
  const std::vector<Operand> operands = state.read(bases);
  std::vector<Placed> to_invert;
  for (std::size_t i = 0; i < bases.size(); ++i) {
    if (exponents[i] < 0) to_invert.push_back({operands[i].data(), i});
  }
  const Rows inverses = inverted_batch(*state.backend, to_invert, Timing::variable, state.threads);

  std::vector<Term> terms;
  for (std::size_t i = 0, inverted = 0; i < bases.size(); ++i) {
    const mpz_class& exponent = exponents[i];
    if (exponent == 0) continue;
    terms.push_back({exponent < 0 ? inverses[inverted++] : operands[i].data(),
                     limbs_in_place(exponent), mpz_sizeinbase(exponent.get_mpz_t(), 2)});
  }
  state.store(r, product_of_powers(*state.backend, terms, state.threads).data());
}

}  // namespace pmns
