// Field: sums. A run of additions that keeps needing reductions goes on as a loose sum, which is
// settled when it is full, or by whatever else reads it. Its magnitude goes on as if it had been
// reduced. Each choice here follows from the sequence of calls, and none from a value.
#include <algorithm>
#include <pmns/field.hpp>

#include "field/state.hpp"

namespace pmns {
namespace detail {
namespace {

// An operand is const, so each reader of a loose sum settles a copy of its own. The short sums of a
// formula are often read several times, and are therefore reduced at once.
constexpr int kReductionsBeforeLoose = 8;

// A sum is full at half the largest weight, so that any two can be added, and nearly so at this
// part.
constexpr Word kNearlyFull = 16;

bool is_raised(const Flag& flag) { return flag.raised.load(std::memory_order_relaxed); }

// Threads that share an operand write to it only if something changes.
void set_flag(const Flag& flag, bool raised) {
  if (is_raised(flag) != raised) flag.raised.store(raised, std::memory_order_relaxed);
}

// The rarer paths of an addition are out of line, so that it ends in a jump and needs no frame.
[[gnu::noinline]] void add_and_reduce(const Backend& backend, Word* r, const Word* a, const Word* b,
                                      bool subtract) {
  backend.combine(r, a, b, subtract);
  backend.reduce(r, r, Threads::all);
}

}  // namespace

Settled::Settled(const Backend& backend, const Word* words, Word weight) : words_(words) {
  if (weight == 0) return;
  copy_ = backend.element();
  backend.settle(copy_.data(), words, weight, Threads::one);
  words_ = copy_.data();
}

void FieldState::copy_settled(Word* r, const Element& a) const {
  if (a.weight_ == 0) return backend->copy(r, words(a));
  backend->settle(r, words(a), a.weight_, Threads::all);
}

void FieldState::mul_loose(Element& r, const Element& a, const Element* b, Threads sharing) const {
  const auto size = static_cast<std::size_t>(backend->traits().element_words);
  auto* room = static_cast<Word*>(__builtin_alloca_with_align(2 * size * sizeof(Word), 512));
  const auto settled = [&](const Element& x, Word* copy) -> const Word* {
    if (x.weight_ == 0) return words(x);
    set_flag(x.multiplied_, true);
    backend->settle(copy, words(x), x.weight_, sharing);
    return copy;
  };
  write(r, [&](Word* out) {
    const Word* x = settled(a, room);
    if (b == nullptr) return backend->sqr(out, x, sharing);
    backend->mul(out, x, b == &a ? x : settled(*b, room + size), sharing);
  });
}

template <bool Subtract>
void FieldState::add(Element& r, const Element& a, const Element& b) const {
  check(a);
  check(b);
  if (!owns(r)) return add_into_empty<Subtract>(r, a, b);
  Word* out = destination(r);
  const BackendTraits& traits = backend->traits();
  const int magnitudes = a.magnitude_ + b.magnitude_;
  const bool fits = magnitudes <= traits.max_magnitude;
  const int magnitude = fits ? magnitudes : 1;
  const int reductions = std::max(a.reductions_, b.reductions_);
  if (reductions < kReductionsBeforeLoose) {
    label(r, magnitude, fits || traits.loose.max_weight == 0 ? reductions : reductions + 1, 0);
    if (fits) return backend->combine(out, words(a), words(b), Subtract);
    return add_and_reduce(*backend, out, words(a), words(b), Subtract);
  }

  const Summand x{words(a), a.weight_ != 0};
  const Summand y{words(b), b.weight_ != 0};
  const Word weight = (x.loose ? a.weight_ : a.magnitude_) + (y.loose ? b.weight_ : b.magnitude_);
  if (weight > traits.loose.max_weight / kNearlyFull || is_raised(a.multiplied_) ||
      is_raised(b.multiplied_) || is_raised(r.multiplied_)) {
    return add_and_maybe_settle(r, a, b, Subtract, magnitude);
  }
  label(r, magnitude, reductions, weight);
  backend->add_loosely(out, x, y, Subtract);
}

template <bool Subtract>
[[gnu::noinline]] void FieldState::add_into_empty(Element& r, const Element& a,
                                                  const Element& b) const {
  adopt(r);
  add<Subtract>(r, a, b);
}

[[gnu::noinline]] void FieldState::add_and_maybe_settle(Element& r, const Element& a,
                                                        const Element& b, bool subtract,
                                                        int magnitude) const {
  Word* out = destination(r);
  const Word u = a.weight_ != 0 ? a.weight_ : a.magnitude_;
  const Word v = b.weight_ != 0 ? b.weight_ : b.magnitude_;
  // A nearly full sum gains at least half at each step. Otherwise, in Fibonacci's chain, one term
  // would stay just short of full, and hand its weight back to the other whenever that was settled.
  const Word weight = std::max(u + v, std::max(u, v) + std::max(u, v) / 2);
  backend->add_loosely(out, {words(a), a.weight_ != 0}, {words(b), b.weight_ != 0}, subtract);

  // A sum that is multiplied as it grows, such as a counter, is better off reduced as it grows. So
  // is one whose offsets are, which shows when the last of them is overwritten.
  const bool offset = &r != &a && &r != &b && is_raised(r.multiplied_);
  const bool multiplied = offset || is_raised(a.multiplied_) || is_raised(b.multiplied_);
  if (!multiplied && weight <= backend->traits().loose.max_weight / 2) {
    return label(r, magnitude, kReductionsBeforeLoose, weight);
  }
  backend->settle(out, out, weight, Threads::all);
  set_flag(a.multiplied_, offset && a.reductions_ == kReductionsBeforeLoose);
  set_flag(b.multiplied_, offset && b.reductions_ == kReductionsBeforeLoose);
  label(r, magnitude, multiplied ? 0 : kReductionsBeforeLoose, 0);
}

void FieldState::neg(Element& r, const Element& a) const {
  check(a);
  Word* out = destination(r);
  if (a.weight_ == 0) {
    backend->combine(out, backend->zero(), words(a), true);
  } else {
    backend->add_loosely(out, {backend->zero(), false}, {words(a), true}, true);
  }
  label(r, a.magnitude_, a.reductions_, a.weight_);
}

void FieldState::reduce(Element& r, const Element& a) const {
  check(a);
  write(r, [&](Word* out) {
    if (a.weight_ != 0) return copy_settled(out, a);
    backend->reduce(out, words(a), Threads::all);
  });
}

}  // namespace detail

void Field::add(Element& r, const Element& a, const Element& b) const {
  state_->add<false>(r, a, b);
}

void Field::sub(Element& r, const Element& a, const Element& b) const {
  state_->add<true>(r, a, b);
}

void Field::neg(Element& r, const Element& a) const { state_->neg(r, a); }

void Field::reduce(Element& r, const Element& a) const { state_->reduce(r, a); }

}  // namespace pmns
