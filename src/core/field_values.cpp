// Field: elements to and from integers, bytes and coefficients.

#include <pmns/error.hpp>
#include <pmns/field.hpp>

#include "core/bytes.hpp"
#include "core/field_state.hpp"
#include "core/format.hpp"
#include "core/polynomial.hpp"

namespace pmns {

using detail::formatted;
using detail::Threads;

namespace {

void check_length(std::size_t given, std::size_t expected) {
  if (given != expected) {
    throw Error(formatted("a value of this field takes {} bytes, not {}", expected, given));
  }
}

}  // namespace

Element Field::from_integer(const mpz_class& x) const {
  const mpz_class& p = state_->modulus;
  Element r;
  state_->importer(state_->write(r),
                   detail::limbs_of(detail::modulo(x, p), mpz_size(p.get_mpz_t())), Threads::all);
  return r;
}

Element Field::randomised(const mpz_class& x, const std::function<std::uint64_t()>& random) const {
  Element r = from_integer(x);
  state_->randomiser(state_->arithmetic, state_->write(r, state_->arithmetic.max_magnitude()),
                     random);
  return r;
}

mpz_class Field::to_integer(const Element& a) const {
  const detail::Limbs limbs = state_->exporter(state_->read(a));
  mpz_class x;
  mpz_import(x.get_mpz_t(), limbs.size(), -1, sizeof(mp_limb_t), 0, 0, limbs.data());
  return x;
}

std::size_t Field::byte_length() const {
  return detail::index(detail::bit_length(state_->modulus) + 7) / 8;
}

Element Field::from_bytes(std::span<const std::uint8_t> bytes) const {
  check_length(bytes.size(), byte_length());
  Element r;
  state_->importer(state_->write(r), detail::limbs_of(bytes), Threads::all);
  return r;
}

void Field::to_bytes(std::span<std::uint8_t> bytes, const Element& a) const {
  check_length(bytes.size(), byte_length());
  detail::write_bytes(bytes, state_->exporter(state_->read(a)));
}

Polynomial Field::coefficients(const Element& a) const {
  return detail::from_digits(state_->read(a), state_->arithmetic.layout());
}

Element Field::from_coefficients(const Polynomial& coefficients) const {
  const detail::Arithmetic& arithmetic = state_->arithmetic;
  if (std::ssize(coefficients) != arithmetic.layout().n) {
    throw Error(formatted("an element of this field has {} coefficients, not {}",
                          arithmetic.layout().n, coefficients.size()));
  }
  const mpz_class unit = state_->rho - 1;
  const mpz_class magnitude = (detail::max_norm(coefficients) + unit - 1) / unit;
  if (magnitude > arithmetic.max_magnitude()) {
    throw Error("a coefficient is larger than (delta + 1)(rho - 1) = " +
                mpz_class(unit * arithmetic.max_magnitude()).get_str());
  }
  Element r;
  arithmetic.copy(state_->write(r, std::max(1, static_cast<int>(magnitude.get_si()))),
                  detail::to_digits(coefficients, arithmetic.layout()).data());
  return r;
}

}  // namespace pmns
