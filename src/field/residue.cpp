#include "field/residue.hpp"

#include "support/remainder.hpp"

namespace pmns::detail {

Buffer residue(const Backend& backend, const mpz_class& x) {
  Buffer r = backend.element();
  backend.from_limbs(r.data(), remainder(x, limbs_in_place(backend.modulus())), Threads::one);
  return r;
}

}  // namespace pmns::detail
