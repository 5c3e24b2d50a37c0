#include "field/inverse.hpp"

#include <pmns/error.hpp>

#include "support/integers.hpp"

namespace pmns::detail {

Buffer inverted(const Backend& backend, const Word* a, Threads threads) {
  Limbs x = backend.to_limbs(a);
  const mp_size_t size = std::ssize(x);
  Limbs inverse(x.size());
  Limbs scratch(static_cast<std::size_t>(mpn_sec_invert_itch(size)));
  if (mpn_sec_invert(inverse.data(), x.data(), limbs_in_place(backend.modulus()).data(), size,
                     2 * index(bit_length(backend.modulus())), scratch.data()) == 0) {
    throw Error("the element has no inverse: it is zero, or shares a factor with the modulus");
  }
  Buffer r = backend.element();
  backend.from_limbs(r.data(), std::move(inverse), threads);
  return r;
}

}  // namespace pmns::detail
