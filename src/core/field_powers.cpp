// Field: inverses, powers and batches.

#include <functional>
#include <pmns/error.hpp>
#include <pmns/field.hpp>

#include "core/bytes.hpp"
#include "core/field_state.hpp"
#include "core/format.hpp"
#include "core/power.hpp"
#include "parallel/batch.hpp"

namespace pmns {

using detail::Buffer;
using detail::FieldState;
using detail::formatted;
using detail::Limbs;
using detail::Threads;
using detail::Word;

namespace {

// Waking the threads for a batch costs about as much as multiplying elements of this many words.
constexpr std::size_t kWordsPerThread = 1024;

Buffer inverted(const FieldState& state, const Word* a, Threads threads) {
  Limbs x = state.exporter(a);
  const mp_size_t size = std::ssize(x);
  Limbs inverse(x.size());
  Limbs scratch(static_cast<std::size_t>(mpn_sec_invert_itch(size)));
  if (mpn_sec_invert(inverse.data(), x.data(), mpz_limbs_read(state.modulus.get_mpz_t()), size,
                     2 * mpz_sizeinbase(state.modulus.get_mpz_t(), 2), scratch.data()) == 0) {
    throw Error("the element has no inverse: it is zero, or shares a factor with the modulus");
  }
  Buffer r = state.arithmetic.buffer();
  state.importer(r.data(), inverse, threads);
  return r;
}

// The base, or its inverse for a negative exponent.
class Base {
 public:
  Base(const FieldState& state, const Element& a, const mpz_class& exponent, Threads threads)
      : digits_(state.read(a)) {
    if (mpz_sgn(exponent.get_mpz_t()) < 0) {
      inverse_ = inverted(state, digits_, threads);
      digits_ = inverse_.data();
    }
  }
  [[nodiscard]] const Word* digits() const { return digits_; }

 private:
  const Word* digits_;
  Buffer inverse_;
};

void raise(const FieldState& state, Element& r, const Base& base, const mpz_class& exponent,
           Threads threads) {
  const std::span limbs(mpz_limbs_read(exponent.get_mpz_t()), mpz_size(exponent.get_mpz_t()));
  detail::power(state.arithmetic, state.write(r), base.digits(), limbs, 64 * limbs.size(), threads);
}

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

void Field::inverse(Element& r, const Element& a) const {
  const Buffer result = inverted(*state_, state_->read(a), Threads::all);
  state_->arithmetic.copy(state_->write(r), result.data());
}

void Field::pow(Element& r, const Element& a, const mpz_class& exponent) const {
  raise(*state_, r, Base(*state_, a, exponent, Threads::all), exponent, Threads::all);
}

void Field::pow_bytes(Element& r, const Element& a, std::span<const std::uint8_t> exponent) const {
  const Word* base = state_->read(a);
  detail::power(state_->arithmetic, state_->write(r), base, detail::limbs_of(exponent),
                8 * exponent.size(), Threads::all);
}

void Field::pow_vartime(Element& r, const Element& a, const mpz_class& exponent) const {
  const Base base(*state_, a, exponent, Threads::all);
  detail::power_vartime(state_->arithmetic, state_->write(r), base.digits(), exponent);
}

void Field::mul_batch(std::span<Element> r, std::span<const Element> a,
                      std::span<const Element> b) const {
  const FieldState& state = *state_;
  check_batch(state, r, a.size(), b.size());
  const Operands x(state, a, r);
  const Operands y(state, b, r);
  const std::size_t useful =
      r.size() * detail::words_of(state.arithmetic.layout()) / kWordsPerThread;
  const auto threads = static_cast<int>(std::min(useful, detail::index(state.threads)));
  detail::for_each_index(r.size(), threads, [&](std::size_t i) {
    state.arithmetic.mul(state.write(r[i]), state.read(x[i]), state.read(y[i]), Threads::one);
  });
}

void Field::pow_batch(std::span<Element> r, std::span<const Element> a,
                      std::span<const mpz_class> exponents) const {
  const FieldState& state = *state_;
  check_batch(state, r, a.size(), exponents.size());
  const Operands x(state, a, r);
  // Every inverse comes first, so that a missing one leaves all of r as it was.
  std::vector<std::optional<Base>> bases(r.size());
  detail::for_each_index(r.size(), state.threads, [&](std::size_t i) {
    bases[i].emplace(state, x[i], exponents[i], Threads::one);
  });
  detail::for_each_index(r.size(), state.threads, [&](std::size_t i) {
    raise(state, r[i], *bases[i], exponents[i], Threads::one);
  });
}

}  // namespace pmns
