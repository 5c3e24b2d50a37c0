// Field: construction and the ring operations.
#include <pmns/field.hpp>

#include "field/state.hpp"
#include "field/tuned.hpp"

namespace pmns {

using detail::Threads;
using detail::Word;

namespace {

void add_or_subtract(const detail::FieldState& state, Element& r, const Element& a,
                     const Element& b, bool subtract) {
  const Word* x = state.read(a);
  const Word* y = state.read(b);
  state.write(r, [&](Word* out) {
    return state.backend->add(out, x, y, subtract, a.magnitude() + b.magnitude(), Threads::all);
  });
}

}  // namespace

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
  const Word* x = state_->read(a);
  const Word* y = state_->read(b);
  state_->write(r, [&](Word* out) { state_->backend->mul(out, x, y, Threads::all); });
}

void Field::sqr(Element& r, const Element& a) const {
  const Word* x = state_->read(a);
  state_->write(r, [&](Word* out) { state_->backend->sqr(out, x, Threads::all); });
}

void Field::add(Element& r, const Element& a, const Element& b) const {
  add_or_subtract(*state_, r, a, b, false);
}

void Field::sub(Element& r, const Element& a, const Element& b) const {
  add_or_subtract(*state_, r, a, b, true);
}

void Field::neg(Element& r, const Element& a) const {
  const Word* x = state_->read(a);
  state_->write(r, [&](Word* out) {
    state_->backend->combine(out, state_->backend->zero(), x, true);
    return a.magnitude();
  });
}

void Field::reduce(Element& r, const Element& a) const {
  const Word* x = state_->read(a);
  state_->write(r, [&](Word* out) { state_->backend->reduce(out, x, Threads::all); });
}

bool Field::equal(const Element& a, const Element& b) const {
  return state_->backend->equal(state_->read(a), state_->read(b));
}

}  // namespace pmns
