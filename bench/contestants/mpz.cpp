// The baselines on GMP's mpz functions: what a program would do without this library.
#include "bench/contestants/baselines.hpp"
#include "bench/contestants/chain.hpp"
#include "support/integers.hpp"

namespace pmns::bench {
namespace {

using Power = decltype(&mpz_powm);

void raise(Power power, mpz_class& r, const mpz_class& base, const mpz_class& exponent,
           const mpz_class& modulus) {
  power(r.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
}

std::unique_ptr<Contestant> rsa_with(Power power, const Operands& operands) {
  return integer_chain(operands, [power, key = CrtKey(operands)](mpz_class& x) {
    mpz_class m_p, m_q;
    raise(power, m_p, x, key.d_p, key.p);
    raise(power, m_q, x, key.d_q, key.q);
    x = m_q + key.q * detail::modulo((m_p - m_q) * key.q_inverse, key.p);
  });
}

std::unique_ptr<Contestant> own_moduli_with(Power power, const Operands& operands) {
  return integer_batch(operands, [power, &operands](Integers& xs) {
#pragma omp parallel for num_threads(operands.threads) schedule(static)
    for (std::size_t i = 0; i < xs.size(); ++i) {
      raise(power, xs[i], xs[i], operands.exponents[i], operands.moduli[i]);
    }
  });
}

void multiply_powers(Power power, const Operands& operands, mpz_class& product) {
  const mpz_class& modulus = operands.modulus;
  product = 1;
#pragma omp parallel num_threads(operands.threads)
  {
    mpz_class share = 1, factor;
#pragma omp for schedule(static) nowait
    for (std::size_t i = 0; i < operands.bases.size(); ++i) {
      raise(power, factor, operands.bases[i], operands.exponents[i], modulus);
      share = share * factor % modulus;
    }
#pragma omp critical
    product = product * share % modulus;
  }
}

std::unique_ptr<Contestant> power_with(Power power, const Operands& operands) {
  if (is_rsa(operands.op)) return rsa_with(power, operands);
  if (operands.op == Op::powm_batch) return own_moduli_with(power, operands);
  if (operands.op == Op::multi_pow) {
    return integer_chain(operands,
                         [power, &operands](mpz_class& x) { multiply_powers(power, operands, x); });
  }
  if (is_fixed_power(operands.op)) {
    return integer_chain(operands, [power, &operands](mpz_class& x) {
      raise(power, x, operands.operand, operands.exponent_from(x), operands.modulus);
    });
  }
  return integer_chain(operands, [power, &operands](mpz_class& x) {
    raise(power, x, x, operands.exponent, operands.modulus);
  });
}

}  // namespace

std::unique_ptr<Contestant> gmp_powm(const Operands& operands) {
  return power_with(mpz_powm, operands);
}

std::unique_ptr<Contestant> gmp_powm_sec(const Operands& operands) {
  return power_with(mpz_powm_sec, operands);
}

std::unique_ptr<Contestant> gmp_invert(const Operands& operands) {
  return integer_chain(operands, [&operands](mpz_class& x) {
    mpz_invert(x.get_mpz_t(), x.get_mpz_t(), operands.modulus.get_mpz_t());
  });
}

std::unique_ptr<Contestant> gmp_primality(const Operands& operands) {
  return primality_chain(operands, gmp_calls_prime);
}

std::unique_ptr<Contestant> gmp_prime_search(const Operands& operands) {
  return integer_batch(operands, [](Integers& xs) {
    for (mpz_class& x : xs) x = gmp_next_prime(x);
  });
}

}  // namespace pmns::bench
