// Field: sums and products. Each choice here follows from the sequence of calls, and none from a
// value.
#include "field/state.hpp"

namespace pmns {
namespace detail {

void FieldState::adopt(Element& r) const {
  check_destination(r);
  r.lines_.resize(index(backend->traits().loose.words / kLine));
  r.field_ = id;
  r.magnitude_ = 1;
  r.room_ = backend->traits().max_magnitude;
}

void FieldState::refuse_element(const Element& a) {
  throw Error(a.lines_.empty() ? "the element is empty: it was never set, or it was moved from"
                               : "the element belongs to another field");
}

Operand FieldState::read(const Element& a) const {
  check(a);
  if (!is_loose(a)) return {words(a)};
  Operand settled{nullptr, backend->element()};
  backend->settle(settled.copy.data(), words(a), a.magnitude_);
  return settled;
}

void FieldState::mul_loose(Element& r, const Element& a, const Element* b) const {
  const auto size = index(backend->traits().element_words);
  auto* room = static_cast<Word*>(__builtin_alloca_with_align(2 * size * sizeof(Word), 512));
  const auto settled = [&](const Element& x, Word* copy) -> const Word* {
    check(x);
    if (!is_loose(x)) return words(x);
    backend->settle(copy, words(x), x.magnitude_);
    return copy;
  };
  const Word* x = settled(a, room);
  const Word* y = b == nullptr || b == &a ? x : settled(*b, room + size);
  write(r, [&](Word* out) { b != nullptr ? backend->mul(out, x, y) : backend->sqr(out, x); });
}

// The rarer paths are out of line, so that an addition ends in a jump and needs no frame. A loose
// sum is full at half the largest magnitude, so that any two can be added.
template <bool Subtract>
void FieldState::add(Element& r, const Element& a, const Element& b) const {
  const Word magnitude = a.magnitude_ + b.magnitude_;
  const bool fits = magnitude <= a.room_;
  const bool grows =
      (&r == &a || &r == &b) && 2 * magnitude <= backend->traits().loose.max_magnitude;
  if (!owns(r) || !owns(a) || !owns(b) || !(fits || grows))
    return add_and_reduce(r, a, b, Subtract);
  const Summand x{words(a), is_loose(a)}, y{words(b), is_loose(b)};
  r.magnitude_ = magnitude;
  if (fits) return backend->combine(destination(r), x.words, y.words, Subtract);
  backend->add_loosely(destination(r), x, y, Subtract);
}

[[gnu::noinline]] void FieldState::add_and_reduce(Element& r, const Element& a, const Element& b,
                                                  bool subtract) const {
  check(a);
  check(b);
  Word* out = destination(r);
  const Word magnitude = a.magnitude_ + b.magnitude_;
  if (!is_loose(a) && !is_loose(b)) {
    r.magnitude_ = backend->add(out, words(a), words(b), subtract, static_cast<int>(magnitude));
    return;
  }
  backend->add_loosely(out, {words(a), is_loose(a)}, {words(b), is_loose(b)}, subtract);
  backend->settle(out, out, magnitude);
  r.magnitude_ = 1;
}

template void FieldState::add<false>(Element&, const Element&, const Element&) const;

void FieldState::neg(Element& r, const Element& a) const {
  check(a);
  const auto negate = [&](Word* out) {
    if (!is_loose(a)) return backend->combine(out, backend->zero(), words(a), true);
    backend->add_loosely(out, {backend->zero(), false}, {words(a), true}, true);
  };
  write(r, negate, a.magnitude_);
}

void FieldState::reduce(Element& r, const Element& a) const {
  check(a);
  write(r, [&](Word* out) {
    is_loose(a) ? backend->settle(out, words(a), a.magnitude_) : backend->reduce(out, words(a));
  });
}

// While that takes at most one reduction or so, the multiple comes from doubling and adding.
void FieldState::mul_int(Element& r, const Element& a, std::int64_t k) const {
  const Operand x = read(a);
  const std::uint64_t size = k < 0 ? -static_cast<std::uint64_t>(k) : static_cast<std::uint64_t>(k);
  int magnitude = a.magnitude();
  Word* out = destination(r);
  if (size > static_cast<std::uint64_t>(2 * a.room_ / magnitude)) {
    backend->scale(out, x.data(), size);
    magnitude = 1;
  } else {
    auto* term = static_cast<Word*>(
        __builtin_alloca_with_align(index(backend->traits().element_words) * sizeof(Word), 512));
    backend->copy(term, size == 0 ? backend->zero() : x.data());
    const int each = magnitude;
    const Word* multiple = term;
    for (std::uint64_t bit = std::bit_floor(size) / 2; bit > 0; bit /= 2, multiple = out) {
      magnitude = backend->add(out, multiple, multiple, false, 2 * magnitude);
      if ((size & bit) != 0) magnitude = backend->add(out, out, term, false, magnitude + each);
    }
    backend->copy(out, multiple);
  }
  if (k < 0) backend->combine(out, backend->zero(), out, true);
  r.magnitude_ = magnitude;
}

// Both results have the larger magnitude, so that it says nothing of the condition.
void FieldState::select(Element& r, Mask first, const Element& a, const Element& b) const {
  const Operand x = read(a), y = read(b);
  const auto choose = [&](Word* out) {
    if (out == x.data()) return backend->copy_if(~first, out, y.data());
    backend->copy(out, y.data());
    backend->copy_if(first, out, x.data());
  };
  write(r, choose, std::max(a.magnitude(), b.magnitude()));
}

// NOLINTNEXTLINE(bugprone-exception-escape): this is no swap of the standard library's kind
void FieldState::swap(Mask mask, Element& a, Element& b) const {
  check(a);
  check(b);
  for (Element* x : {&a, &b}) {
    if (is_loose(*x)) reduce(*x, *x);
  }
  backend->swap_if(mask, destination(a), destination(b));
  a.magnitude_ = b.magnitude_ = std::max(a.magnitude_, b.magnitude_);
}

}  // namespace detail

void Field::mul(Element& r, const Element& a, const Element& b) const { state_->mul(r, a, &b); }
void Field::sqr(Element& r, const Element& a) const { state_->mul(r, a, nullptr); }
void Field::add(Element& r, const Element& a, const Element& b) const {
  state_->add<false>(r, a, b);
}
void Field::sub(Element& r, const Element& a, const Element& b) const {
  state_->add<true>(r, a, b);
}
void Field::neg(Element& r, const Element& a) const { state_->neg(r, a); }
void Field::reduce(Element& r, const Element& a) const { state_->reduce(r, a); }
void Field::mul_int(Element& r, const Element& a, std::int64_t k) const {
  state_->mul_int(r, a, k);
}
void Field::select(Element& r, bool condition, const Element& a, const Element& b) const {
  state_->select(r, detail::mask_of(static_cast<std::uint64_t>(condition)), a, b);
}
// NOLINTNEXTLINE(bugprone-exception-escape)
void Field::swap(bool condition, Element& a, Element& b) const {
  state_->swap(detail::mask_of(static_cast<std::uint64_t>(condition)), a, b);
}

bool Field::is_zero(const Element& a) const {
  return detail::zero_mask(state_->backend->to_limbs(state_->read(a).data())) != 0;
}

// A value has many forms, so the difference is exported.
bool Field::equal(const Element& a, const Element& b) const {
  const detail::Backend& backend = *state_->backend;
  detail::Buffer difference = backend.element();
  backend.combine(difference.data(), state_->read(a).data(), state_->read(b).data(), true);
  return detail::zero_mask(backend.to_limbs(difference.data())) != 0;
}

}  // namespace pmns
