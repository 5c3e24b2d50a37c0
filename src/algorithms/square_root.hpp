#pragma once
#include "backend/backend.hpp"

namespace pmns::detail {

/// The smaller root, on one lane whose modulus p is prime. Only p modulo 4 shows in the time, and
/// whether there is a root.
std::optional<Buffer> square_root(const Backend& backend, const Word* a);

/// Two more limbs than the modulus has leave a bias below 2^-128.
inline Buffer random_element(const Backend& backend) {
  return backend.element(random_limbs(backend.modulus_limbs() + 2));
}

}  // namespace pmns::detail
