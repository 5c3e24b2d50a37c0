// Field: elements to and from integers, bytes and coefficients.
#include "field/state.hpp"
#include "pmns/method.hpp"

namespace pmns {

using namespace detail;

namespace {

void check_byte_count(std::size_t given, std::size_t expected) {
  if (given != expected) refuse("a value of this field takes {} bytes, not {}", expected, given);
}

Element imported(const FieldState& state, Limbs x) {
  Element r;
  state.write(r, [&](Word* out) { state.backend->from_limbs(out, std::move(x)); });
  return r;
}

const PmnsBackend& pmns_of(const FieldState& state, std::string_view call) {
  if (state.parameters) return static_cast<const PmnsBackend&>(*state.backend);
  const MethodSpec& spec = state.backend->spec();
  refuse("{} needs a field made from Parameters: {} {}", call, spec.name,
         spec.kind == Kind::pmns ? "has a system of its own for this prime" : "is not a PMNS");
}

}  // namespace

Element Field::from_integer(const mpz_class& x) const {
  return imported(*state_, state_->backend->divisor()(x));
}

Element Field::randomised(const mpz_class& x, const std::function<std::uint64_t()>& random) const {
  const PmnsBackend& backend = pmns_of(*state_, "a random representative");
  const Polynomial drawn =
      detail::randomised(coefficients(from_integer(x)), state_->parameters->system(), random);
  return state_->element(backend.element_of(drawn).data(), backend.traits().max_magnitude);
}

mpz_class Field::to_integer(const Element& a) const {
  return integer_of(state_->backend->to_limbs(state_->read(a).data()));
}

std::size_t Field::byte_length() const { return index(state_->backend->divisor().bits() + 7) / 8; }

Element Field::from_bytes(std::span<const std::uint8_t> bytes) const {
  check_byte_count(bytes.size(), byte_length());
  return imported(*state_, limbs_of(bytes));
}

void Field::to_bytes(std::span<std::uint8_t> bytes, const Element& a) const {
  check_byte_count(bytes.size(), byte_length());
  write_bytes(bytes, state_->backend->to_limbs(state_->read(a).data()));
}

Polynomial Field::coefficients(const Element& a) const {
  return pmns_of(*state_, "coefficients").coefficients(state_->read(a).data());
}

Element Field::from_coefficients(const Polynomial& coefficients) const {
  const PmnsBackend& backend = pmns_of(*state_, "from_coefficients");
  const Parameters& parameters = *state_->parameters;
  if (std::ssize(coefficients) != parameters.n()) {
    refuse("an element of this field has {} coefficients, not {}", parameters.n(),
           coefficients.size());
  }
  const mpz_class reduced = parameters.system().rho - 1;
  const mpz_class magnitude = (max_norm(coefficients) + reduced - 1) / reduced;
  if (magnitude > parameters.delta() + 1) {
    refuse("a coefficient is larger than (delta + 1)(rho - 1) = {}",
           mpz_class(reduced * (parameters.delta() + 1)).get_str());
  }
  return state_->element(backend.element_of(coefficients).data(), std::max(1L, magnitude.get_si()));
}

}  // namespace pmns
