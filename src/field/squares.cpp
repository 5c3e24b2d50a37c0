// Field: Jacobi symbols and square roots.
#include <pmns/primes.hpp>

#include "algorithms/square_root.hpp"
#include "field/state.hpp"
#include "math/gcd.hpp"

namespace pmns {

using namespace detail;

namespace {

void check_odd(const FieldState& state) {
  if (!reveal(state.backend->divisor().limbs()[0] & 1))
    refuse("the Jacobi symbol needs an odd modulus");
}

// A PMNS with no parameters is a named prime's.
void check_prime(const FieldState& state) {
  if (state.primality == 0) {
    const bool prime = state.parameters ? !state.parameters->system().composite
                                        : state.backend->spec().kind == Kind::pmns ||
                                              is_probable_prime(state.modulus);
    state.primality = prime ? 1 : -1;
  }
  if (state.primality < 0) refuse("a square root needs a prime modulus");
}

}  // namespace

int Field::jacobi(const Element& a) const {
  const Backend& backend = *state_->backend;
  check_odd(*state_);
  return on_wiped_stack(backend.modulus_limbs(), [&] {
    return jacobi_symbol(backend.to_limbs(state_->read(a).data()), backend.divisor().limbs());
  });
}

int Field::jacobi_vartime(const Element& a) const {
  check_odd(*state_);
  return mpz_jacobi(to_integer(a).get_mpz_t(), modulus().get_mpz_t());
}

bool Field::sqrt(Element& r, const Element& a) const {
  state_->check_destination(r);
  const Operand square = state_->read(a);
  check_prime(*state_);
  const std::optional<Buffer> root = on_wiped_stack(state_->backend->modulus_limbs(), [&] {
    return square_root(*state_->backend, square.data());
  });
  if (root) state_->store(r, root->data());
  return root.has_value();
}

}  // namespace pmns
