// The arithmetic that the library is compared with.
#pragma once

#include "bench/contestants/contestant.hpp"

namespace pmns::bench {

/// The library's algorithm on GMP's products.
inline constexpr const char* kGmpLimbs = "gmp-limbs";

std::vector<std::string> baseline_names();

/// The baseline that a case's speed-up is measured against.
std::string reference_for(const Case& spec);

/// Why this baseline cannot run this case, or "" if it can.
std::string baseline_obstacle(const Case& spec);

/// An obstacle is an Error.
std::unique_ptr<Contestant> baseline_contestant(const Case& spec, const Operands& operands);

// One maker for each baseline, for the table in baselines.cpp.
std::unique_ptr<Contestant> gmp_montgomery(const Operands& operands);
std::unique_ptr<Contestant> gmp_division(const Operands& operands);
std::unique_ptr<Contestant> gmp_powm(const Operands& operands);
std::unique_ptr<Contestant> gmp_powm_sec(const Operands& operands);
std::unique_ptr<Contestant> gmp_invert(const Operands& operands);
std::unique_ptr<Contestant> gmp_jacobi(const Operands& operands);
std::unique_ptr<Contestant> gmp_primality(const Operands& operands);
std::unique_ptr<Contestant> gmp_prime_search(const Operands& operands);
std::unique_ptr<Contestant> gmp_limbs(const Operands& operands);
std::unique_ptr<Contestant> cios(const Operands& operands);
std::unique_ptr<Contestant> cios_no_carry(const Operands& operands);
std::unique_ptr<Contestant> openssl_montgomery(const Operands& operands);
std::unique_ptr<Contestant> flint_fmpz_mod(const Operands& operands);
std::unique_ptr<Contestant> ifma_montgomery(const Operands& operands);

std::string no_carry_obstacle(const mpz_class& modulus);
std::string ifma_obstacle(const mpz_class& modulus);

using Maker = std::function<std::unique_ptr<Contestant>(const Operands&)>;

/// The place of whichever form of one baseline takes the least time here. A form whose result
/// differs from GMP's wins at once, so that the error is reported and not hidden.
std::size_t race(const std::vector<Maker>& forms, const Operands& operands);

inline std::unique_ptr<Contestant> fastest_of(const std::vector<Maker>& forms,
                                              const Operands& operands) {
  return forms[race(forms, operands)](operands);
}

}  // namespace pmns::bench
