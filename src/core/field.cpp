// Field: construction and the ring operations.
#include <pmns/field.hpp>

#include "core/field_state.hpp"

namespace pmns {

using detail::Threads;
using detail::Word;

namespace {

void add_or_subtract(const detail::FieldState& state, Element& r, const Element& a,
                     const Element& b, bool subtract) {
  const Word* x = state.read(a);
  const Word* y = state.read(b);
  const int sum = a.magnitude() + b.magnitude();
  state.write(r, state.arithmetic.add(state.write(r), x, y, subtract, sum, Threads::all));
}

}  // namespace

Field::Field(const Parameters& parameters, const FieldOptions& options)
    : Field(detail::tuned_field(parameters, options, {})) {}

Field::Field(std::shared_ptr<const detail::FieldState> state) : state_(std::move(state)) {}

const mpz_class& Field::modulus() const { return state_->modulus; }
Method Field::method() const { return state_->method; }
Isa Field::isa() const { return state_->arithmetic.isa(); }
int Field::threads() const { return state_->threads; }

Element Field::zero() const {
  Element r;
  state_->write(r);
  return r;
}

Element Field::one() const {
  Element r;
  state_->arithmetic.copy(state_->write(r), state_->arithmetic.one().data());
  return r;
}

void Field::mul(Element& r, const Element& a, const Element& b) const {
  const Word* x = state_->read(a);
  const Word* y = state_->read(b);
  state_->arithmetic.mul(state_->write(r), x, y, Threads::all);
}

void Field::sqr(Element& r, const Element& a) const {
  const Word* x = state_->read(a);
  state_->arithmetic.mul(state_->write(r), x, nullptr, Threads::all);
}

void Field::add(Element& r, const Element& a, const Element& b) const {
  add_or_subtract(*state_, r, a, b, false);
}

void Field::sub(Element& r, const Element& a, const Element& b) const {
  add_or_subtract(*state_, r, a, b, true);
}

void Field::neg(Element& r, const Element& a) const {
  const Word* x = state_->read(a);
  const detail::Arithmetic& arithmetic = state_->arithmetic;
  arithmetic.digit_kernels().add(state_->write(r, a.magnitude()), arithmetic.zero().data(), x, true,
                                 arithmetic.layout());
}

void Field::reduce(Element& r, const Element& a) const {
  const Word* x = state_->read(a);
  state_->arithmetic.reduce(state_->write(r), x, Threads::all);
}

// Two representatives of a value need not differ by a multiple of M, so the difference is
// evaluated.
bool Field::equal(const Element& a, const Element& b) const {
  const detail::Arithmetic& arithmetic = state_->arithmetic;
  detail::Buffer difference = arithmetic.buffer();
  arithmetic.digit_kernels().add(difference.data(), state_->read(a), state_->read(b), true,
                                 arithmetic.layout());
  mp_limb_t any = 0;
  for (const mp_limb_t limb : state_->exporter(difference.data())) any |= limb;
  return any == 0;
}

}  // namespace pmns
