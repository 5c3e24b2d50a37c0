// Field: batches.
#include <functional>
#include <optional>
#include <pmns/field.hpp>

#include "field/batch_errors.hpp"
#include "field/factor.hpp"
#include "field/inverse.hpp"
#include "field/state.hpp"
#include "field/windows.hpp"
#include "parallel/batch.hpp"

namespace pmns {

using detail::Backend;
using detail::Base;
using detail::FieldState;
using detail::Threads;
using detail::Word;

namespace {

// Checks a batch's operand before anything is written. One that overlaps the results, other than
// element for element, is copied.
class Operands {
 public:
  Operands(const FieldState& state, std::span<const Element> operands, std::span<const Element> r)
      : operands_(operands) {
    detail::check_items(operands.size(),
                        [&](std::size_t i) { static_cast<void>(state.read(operands[i])); });
    const std::less<> before;
    if (operands.data() != r.data() && before(operands.data(), r.data() + r.size()) &&
        before(r.data(), operands.data() + operands.size())) {
      copy_.assign(operands.begin(), operands.end());
      operands_ = copy_;
    }
  }
  const Element& operator[](std::size_t i) const { return operands_[i]; }

 private:
  std::span<const Element> operands_;
  std::vector<Element> copy_;
};

void check_batch(const FieldState& state, std::span<Element> r, std::size_t a, std::size_t b) {
  detail::check_lengths({r.size(), a, b});
  detail::check_items(r.size(), [&](std::size_t i) { state.check_destination(r[i]); });
}

}  // namespace

void Field::mul_batch(std::span<Element> r, std::span<const Element> a,
                      std::span<const Element> b) const {
  const FieldState& state = *state_;
  const Backend& backend = *state.backend;
  check_batch(state, r, a.size(), b.size());
  const Operands x(state, a, r);
  const Operands y(state, b, r);
  const int threads = detail::useful_threads(backend, r.size(), state.threads);
  detail::for_each_index(r.size(), threads, state.scheduler, [&](std::size_t i) {
    state.write(r[i], [&](Word* out) {
      backend.mul(out, state.read(x[i]), state.read(y[i]), Threads::one);
    });
  });
}

void Field::pow_batch(std::span<Element> r, std::span<const Element> a,
                      std::span<const mpz_class> exponents) const {
  const FieldState& state = *state_;
  const Backend& backend = *state.backend;
  check_batch(state, r, a.size(), exponents.size());
  const Operands x(state, a, r);
  // Every inverse comes first, so that a missing one leaves all of r as it was.
  std::vector<std::optional<Base>> bases(r.size());
  detail::for_each_item(r.size(), state.threads, state.scheduler, [&](std::size_t i) {
    bases[i].emplace(backend, state.read(x[i]), exponents[i], Threads::one);
  });
  detail::for_each_index(r.size(), state.threads, state.scheduler, [&](std::size_t i) {
    const auto limbs = detail::limbs_in_place(exponents[i]);
    state.write(r[i], [&](Word* out) {
      detail::power(backend, out, bases[i]->words(), limbs, 64 * limbs.size(), Threads::one);
    });
  });
}

}  // namespace pmns
