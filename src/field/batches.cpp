// Field: batches.
#include <functional>
#include <optional>
#include <pmns/error.hpp>
#include <pmns/field.hpp>

#include "field/inverse.hpp"
#include "field/state.hpp"
#include "field/windows.hpp"
#include "parallel/batch.hpp"
#include "support/format.hpp"
#include "support/integers.hpp"

namespace pmns {

using detail::Backend;
using detail::Base;
using detail::FieldState;
using detail::formatted;
using detail::Threads;
using detail::Word;

namespace {

// Waking the threads for a batch costs about as much as multiplying elements of this many words.
constexpr std::size_t kWordsPerThread = 1024;

// Checks a batch's operand before anything is written. One that overlaps the results, other than
// element for element, is copied.
class Operands {
 public:
  Operands(const FieldState& state, std::span<const Element> operands, std::span<const Element> r)
      : operands_(operands) {
    for (const Element& a : operands) static_cast<void>(state.read(a));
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
  if (r.size() != a || a != b) {
    throw Error(formatted("the spans of a batch must have equal lengths, not {}, {} and {}",
                          r.size(), a, b));
  }
  for (const Element& result : r) state.check_destination(result);
}

}  // namespace

void Field::mul_batch(std::span<Element> r, std::span<const Element> a,
                      std::span<const Element> b) const {
  const FieldState& state = *state_;
  const Backend& backend = *state.backend;
  check_batch(state, r, a.size(), b.size());
  const Operands x(state, a, r);
  const Operands y(state, b, r);
  const std::size_t useful =
      r.size() * detail::index(backend.traits().element_words) / kWordsPerThread;
  const auto threads = static_cast<int>(std::min(useful, detail::index(state.threads)));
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
  detail::for_each_index(r.size(), state.threads, state.scheduler, [&](std::size_t i) {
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
