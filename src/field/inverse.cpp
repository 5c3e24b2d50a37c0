#include "field/inverse.hpp"

#include <pmns/error.hpp>

#include "math/gcd.hpp"

namespace pmns::detail {

Buffer inverted(const Backend& backend, const Word* a, Timing timing) {
  return on_wiped_stack(backend.modulus_limbs(), [&] {
    auto [value, exists] =
        invert_modulo(backend.to_limbs(a), limbs_in_place(backend.modulus()), timing);
    if (!reveal(exists)) {
      throw Error("the element has no inverse: it is zero, or shares a factor with the modulus");
    }
    return backend.element(value);
  });
}

}  // namespace pmns::detail
