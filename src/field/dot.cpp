// Field: sums of products. Terms go to the back end in groups, each of which is reduced once.
#include "field/state.hpp"
#include "support/watch.hpp"

namespace pmns {
namespace detail {

FieldState::ProductSum::ProductSum(const FieldState& state, Element& r)
    : state_(state),
      r_(r),
      max_weight_(state.backend->traits().dot.max_weight),
      group_(index(state.backend->traits().dot.words)) {
  state.check_destination(r);
}

template <class Make>
void FieldState::ProductSum::add_to_total(const Make& make) {
  if (!state_.owns(total_)) return make(total_);
  make(part_);
  state_.add<false>(total_, total_, part_);
}

// The group is full, a factor is a loose sum, or the back end has no groups.
void FieldState::ProductSum::add_slowly(const Element& a, const Element& b, Word weight) {
  checkpoint();
  if (max_weight_ == 0) return add_to_total([&](Element& r) { state_.mul(r, a, &b); });
  const Operand x = state_.read(a), y = state_.read(b);
  if (weight_ + weight > max_weight_) {
    close_group();
    std::fill_n(group_.data(), state_.backend->traits().dot.words, 0);
  }
  push(x.data(), y.data(), weight);
  if (is_loose(a) || is_loose(b)) multiply_waiting();
}

void FieldState::ProductSum::multiply_waiting() {
  checkpoint();
  state_.backend->add_products(group_.data(), {a_, waiting_}, {b_, waiting_});
  waiting_ = 0;
}

void FieldState::ProductSum::close_group() {
  multiply_waiting();
  add_to_total([&](Element& r) {
    Word* out = state_.destination(r);
    r.magnitude_ = state_.backend->reduce_products(out, group_.data(), std::exchange(weight_, 0));
  });
}

void FieldState::ProductSum::finish() {
  if (weight_ > 0) close_group();
  if (!state_.owns(total_)) return state_.store(r_, state_.backend->zero());
  is_loose(total_) ? state_.reduce(r_, total_) : state_.store(r_, words(total_), total_.magnitude_);
}

}  // namespace detail

void Field::dot(Element& r, std::span<const Element> a, std::span<const Element> b) const {
  state_->dot(r, detail::common_length({a.size(), b.size()}),
              [&](std::size_t i) { return std::pair(&a[i], &b[i]); });
}

}  // namespace pmns
