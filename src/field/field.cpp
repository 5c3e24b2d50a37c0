// Field: construction, products and comparison.
#include <pmns/field.hpp>

#include "field/state.hpp"
#include "field/tuned.hpp"

namespace pmns {

using detail::Threads;
using detail::Word;

Field::Field(const Parameters& parameters, const FieldOptions& options)
    : Field(detail::tuned_field(parameters, options, {})) {}

Field::Field(const mpz_class& modulus, const FieldOptions& options)
    : Field(detail::tuned_field(modulus, options, {})) {}

Field::Field(Made /*tag*/, std::shared_ptr<const detail::FieldState> state)
    : state_(std::move(state)) {}

const mpz_class& Field::modulus() const { return state_->backend->modulus(); }
Method Field::method() const { return state_->backend->spec().method; }
Isa Field::isa() const { return state_->backend->features().isa(); }
int Field::threads() const { return state_->threads; }

Element Field::zero() const {
  return state_->make([](Word*) {});
}

Element Field::one() const {
  return state_->make([&](Word* out) { state_->backend->copy(out, state_->backend->one()); });
}

void Field::mul(Element& r, const Element& a, const Element& b) const {
  state_->mul(r, a, b, Threads::all);
}

void Field::sqr(Element& r, const Element& a) const { state_->sqr(r, a); }

bool Field::equal(const Element& a, const Element& b) const {
  return state_->backend->equal(state_->read(a).data(), state_->read(b).data());
}

}  // namespace pmns
