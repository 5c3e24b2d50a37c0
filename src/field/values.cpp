// Field: elements to and from integers, bytes and coefficients.

#include <pmns/error.hpp>
#include <pmns/field.hpp>

#include "field/state.hpp"
#include "math/polynomial.hpp"
#include "support/format.hpp"
#include "support/integers.hpp"

namespace pmns {

using detail::formatted;
using detail::Word;

namespace {

void check_length(std::size_t given, std::size_t expected) {
  if (given != expected) {
    throw Error(formatted("a value of this field takes {} bytes, not {}", expected, given));
  }
}

Element imported(const detail::FieldState& state, detail::Limbs x) {
  return state.make(
      [&](Word* out) { state.backend->from_limbs(out, std::move(x), detail::Threads::all); });
}

const detail::Representatives& representatives(const detail::FieldState& state,
                                               std::string_view call) {
  if (const auto* polynomials = state.backend->representatives()) return *polynomials;
  throw Error(formatted("{} needs a field made from Parameters: {} is not a PMNS", call,
                        state.backend->spec().name));
}

}  // namespace

Element Field::from_integer(const mpz_class& x) const {
  return imported(*state_, state_->backend->divisor()(x));
}

Element Field::randomised(const mpz_class& x, const std::function<std::uint64_t()>& random) const {
  const auto& polynomials = representatives(*state_, "a random representative");
  Element r = from_integer(x);
  state_->write(r, [&](Word* out) {
    polynomials.set_coefficients(out,
                                 polynomials.randomised(polynomials.coefficients(out), random));
    return state_->backend->traits().max_magnitude;
  });
  return r;
}

mpz_class Field::to_integer(const Element& a) const {
  return detail::integer_of(state_->backend->to_limbs(state_->read(a).data()));
}

std::size_t Field::byte_length() const {
  return detail::index(detail::bit_length(modulus()) + 7) / 8;
}

Element Field::from_bytes(std::span<const std::uint8_t> bytes) const {
  check_length(bytes.size(), byte_length());
  return imported(*state_, detail::limbs_of(bytes));
}

void Field::to_bytes(std::span<std::uint8_t> bytes, const Element& a) const {
  check_length(bytes.size(), byte_length());
  detail::write_bytes(bytes, state_->backend->to_limbs(state_->read(a).data()));
}

Polynomial Field::coefficients(const Element& a) const {
  return representatives(*state_, "coefficients").coefficients(state_->read(a).data());
}

Element Field::from_coefficients(const Polynomial& coefficients) const {
  const auto& polynomials = representatives(*state_, "from_coefficients");
  if (std::ssize(coefficients) != polynomials.n) {
    throw Error(formatted("an element of this field has {} coefficients, not {}", polynomials.n,
                          coefficients.size()));
  }
  const int most = state_->backend->traits().max_magnitude;
  const mpz_class reduced = polynomials.rho - 1;
  const mpz_class magnitude = (detail::max_norm(coefficients) + reduced - 1) / reduced;
  if (magnitude > most) {
    throw Error("a coefficient is larger than (delta + 1)(rho - 1) = " +
                mpz_class(reduced * most).get_str());
  }
  return state_->make([&](Word* out) {
    polynomials.set_coefficients(out, coefficients);
    return std::max(1, static_cast<int>(magnitude.get_si()));
  });
}

}  // namespace pmns
