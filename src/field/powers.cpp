// Field: inverses and powers.
#include <pmns/error.hpp>
#include <pmns/field.hpp>

#include "field/inverse.hpp"
#include "field/relay.hpp"
#include "field/state.hpp"
#include "field/windows.hpp"
#include "support/format.hpp"
#include "support/watch.hpp"

namespace pmns {

using detail::Backend;
using detail::Base;
using detail::Settled;
using detail::Threads;
using detail::Word;

void Field::inverse(Element& r, const Element& a) const {
  const detail::Buffer result = detail::inverted(*state_->backend, state_->read(a).data());
  state_->write(r, [&](Word* out) { state_->backend->copy(out, result.data()); });
}

void Field::inverse_vartime(Element& r, const Element& a) const {
  const detail::Buffer result =
      detail::inverted(*state_->backend, state_->read(a).data(), detail::Timing::variable);
  state_->write(r, [&](Word* out) { state_->backend->copy(out, result.data()); });
}

void Field::pow(Element& r, const Element& a, const mpz_class& exponent) const {
  const Backend& backend = *state_->backend;
  const Settled x = state_->read(a);
  const Base base(backend, x.data(), exponent);
  const auto limbs = detail::limbs_in_place(exponent);
  state_->write(r, [&](Word* out) {
    detail::threaded_power(backend, out, base.words(), limbs, 64 * limbs.size(), state_->threads,
                           state_->scheduler);
  });
}

void Field::pow_bytes(Element& r, const Element& a, std::span<const std::uint8_t> exponent) const {
  const Settled base = state_->read(a);
  state_->write(r, [&](Word* out) {
    detail::threaded_power(*state_->backend, out, base.data(), detail::limbs_of(exponent),
                           8 * exponent.size(), state_->threads, state_->scheduler);
  });
}

void Field::pow_vartime(Element& r, const Element& a, const mpz_class& exponent) const {
  const Backend& backend = *state_->backend;
  const Settled x = state_->read(a);
  const Base base(backend, x.data(), exponent);
  state_->write(r, [&](Word* out) {
    detail::on_wiped_stack(backend.modulus_limbs(), [&] {
      detail::power_vartime(backend, out, base.words(), exponent, Threads::all);
    });
  });
}

void Field::sqr_repeated(Element& r, const Element& a, std::int64_t count) const {
  if (count < 0) throw Error(detail::formatted("the count of squares is negative: {}", count));
  const Backend& backend = *state_->backend;
  state_->check(a);
  state_->write(r, [&](Word* out) {
    state_->copy_settled(out, a);
    for (std::int64_t i = 0; i < count; ++i) {
      if (i % 64 == 0) detail::checkpoint();
      backend.sqr(out, out, Threads::all);
    }
    return count == 0 ? a.magnitude() : 1;
  });
}

}  // namespace pmns
