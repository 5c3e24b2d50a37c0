// Field: batches.
#include <functional>
#include <optional>
#include <pmns/field.hpp>

#include "field/batch_errors.hpp"
#include "field/factor.hpp"
#include "field/inverse.hpp"
#include "field/lane_batch.hpp"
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
    detail::check_items(operands.size(), [&](std::size_t i) { state.check(operands[i]); });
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
  detail::for_each_index(r.size(), threads, state.scheduler,
                         [&](std::size_t i) { state.mul(r[i], x[i], y[i], Threads::one); });
}

void Field::pow_batch(std::span<Element> r, std::span<const Element> a,
                      std::span<const mpz_class> exponents) const {
  const FieldState& state = *state_;
  const Backend& backend = *state.backend;
  check_batch(state, r, a.size(), exponents.size());
  const Operands x(state, a, r);
  std::vector<detail::Settled> settled;
  settled.reserve(r.size());
  for (std::size_t i = 0; i < r.size(); ++i) settled.push_back(state.read(x[i]));
  // Every inverse comes first, so that a missing one leaves all of r as it was.
  std::vector<std::optional<Base>> bases(r.size());
  detail::for_each_item(r.size(), state.threads, state.scheduler, [&](std::size_t i) {
    bases[i].emplace(backend, settled[i].data(), exponents[i]);
  });
  std::vector<detail::PowerSize> sizes;
  sizes.reserve(r.size());
  for (const mpz_class& e : exponents) {
    sizes.push_back(detail::power_size(state, mpz_size(e.get_mpz_t())));
  }
  const auto exponent = [&](std::size_t i) { return detail::limbs_in_place(exponents[i]); };
  detail::run_powers(
      {sizes, backend.features(), backend.spec().kind, state.threads}, backend.features(),
      state.threads, state.scheduler,
      {.alone =
           [&](std::size_t i) {
             state.write(r[i], [&](Word* out) {
               detail::power(backend, out, bases[i]->words(), exponent(i), 64 * exponent(i).size(),
                             Threads::one);
             });
           },
       .operands =
           [&](std::size_t i) {
             return detail::LanePower{backend.to_limbs(bases[i]->words()), exponent(i), &modulus()};
           },
       .deliver =
           [&](std::size_t i, const detail::Limbs& power) {
             state.write(r[i], [&](Word* out) { backend.from_limbs(out, power, Threads::one); });
           }});
}

bool detail::pow_batch_uses_lanes(const Field& field, std::size_t count) {
  const FieldState& state = Access::state(field);
  const std::vector sizes(count, power_size(state, state.backend->modulus_limbs()));
  const Backend& backend = *state.backend;
  return PowerGroups(sizes, backend.features(), backend.spec().kind, state.threads).count() < count;
}

}  // namespace pmns
