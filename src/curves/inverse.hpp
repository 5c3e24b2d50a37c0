#pragma once
#include "support/limbs.hpp"

namespace pmns::detail::curves {

/// 1 / x modulo an odd prime of at most 768 bits, in constant time. x is below the prime and has as
/// many limbs. Zero inverts to zero.
Limbs secret_inverse(std::span<const mp_limb_t> x, const mpz_class& prime);

}  // namespace pmns::detail::curves
