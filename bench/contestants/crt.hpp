// What the RSA baselines share.
#pragma once
#include "bench/contestants/limbs.hpp"
#include "bench/contestants/operands.hpp"

namespace pmns::bench {

/// A private key as PKCS #1 holds it for the Chinese remainder theorem.
struct CrtKey {
  explicit CrtKey(const Operands& operands)
      : p(operands.factors[0]),
        q(operands.factors[1]),
        d_p(operands.exponent % (p - 1)),
        d_q(operands.exponent % (q - 1)),
        q_inverse(inverse(q, p)) {}

  mpz_class p, q, d_p, d_q, q_inverse;
};

}  // namespace pmns::bench
