// The baselines on GMP's mpn functions.
#include "bench/contestants/baselines.hpp"
#include "bench/contestants/chain.hpp"
#include "bench/contestants/gmp_backend.hpp"
#include "bench/contestants/library.hpp"

namespace pmns::bench {
namespace {

template <Reduction kReduction>
std::unique_ptr<Contestant> reducing_by(const Operands& operands) {
  const auto make = [&operands] { return GmpArithmetic<kReduction>(operands.modulus); };
  if (operands.op == Op::setup) return setup_chain(operands, make);
  return is_conversion(operands.op) ? conversion_chain(make(), operands)
                                    : arithmetic_chain(make(), operands);
}

// redc_n needs more than 8 limbs.
std::vector<Maker> montgomery_forms(const mpz_class& modulus) {
  if (mpz_size(modulus.get_mpz_t()) <= 8) return {reducing_by<Reduction::redc_1>};
  return {reducing_by<Reduction::redc_1>, reducing_by<Reduction::redc_n>};
}

}  // namespace

std::unique_ptr<Contestant> gmp_montgomery(const Operands& operands) {
  return fastest_of(montgomery_forms(operands.modulus), operands);
}

std::unique_ptr<Contestant> gmp_division(const Operands& operands) {
  return reducing_by<Reduction::division>(operands);
}

std::unique_ptr<Contestant> gmp_limbs(const Operands& operands) {
  const mpz_class& modulus = operands.modulus;
  auto make = gmp_field<Reduction::division>;
  if (mpz_odd_p(modulus.get_mpz_t()) != 0) {
    const Operands products(Case{.subject = {.modulus = modulus}});
    make = race(montgomery_forms(modulus), products) == 0 ? gmp_field<Reduction::redc_1>
                                                          : gmp_field<Reduction::redc_n>;
  }
  return field_contestant([&] { return make(modulus, operands.threads); }, operands);
}

}  // namespace pmns::bench
