// The figures are those of "PMNS arithmetic for elliptic curve cryptography": cycles on an Intel
// i5-1135G7 with GCC 9.4.

#include <pmns/curves.hpp>
#include <pmns/field.hpp>
#include <pmns/generate.hpp>

#include "bench/contestants/baselines.hpp"
#include "bench/contestants/chain.hpp"
#include "bench/contestants/openssl.hpp"
#include "bench/curves/races.hpp"

namespace pmns::bench {
namespace {

Runner runner(const mpz_class& p, const std::string& name, int cycles, const Maker& make) {
  const auto operands = std::make_shared<Operands>(Case{.subject = {.modulus = p}});
  const std::shared_ptr contestant = make(*operands);
  return {.name = name,
          .run = [operands, contestant](long steps) { contestant->run(steps); },
          .is_right = [operands, contestant] { return contestant->agrees_with_gmp(); },
          .paper_cycles = cycles};
}

// Through Field::mul, which checks its arguments. The paper times a bare function.
Runner our_runner(const mpz_class& p, int cycles) {
  const Parameters parameters = generate(p, {.method = Method::red64, .delta = 0});
  Runner ours = runner(p, "pmns", cycles, [&](const Operands& operands) {
    return arithmetic_chain(Field(parameters), operands);
  });
  ours.field = fmt::format("PMNS, n = {}", parameters.n());
  return ours;
}

std::unique_ptr<Contestant> mpz_division(const Operands& operands) {
  return integer_chain(operands, [&operands, wide = std::make_shared<mpz_class>()](mpz_class& x) {
    *wide = x * operands.operand;
    mpz_mod(x.get_mpz_t(), wide->get_mpz_t(), operands.modulus.get_mpz_t());
  });
}

std::unique_ptr<Contestant> openssl_division(const Operands& operands) {
  return chain(Bignums{}, operands,
               [p = Bignums::from_integer(operands.modulus)](Bignums, Bignum& x, const Bignum& y) {
                 BN_mod_mul(x.get(), x.get(), y.get(), p.get(), scratch());
               });
}

Race table3(const char* name, int pmns, int montgomery, int plain) {
  const mpz_class p = Curve(name).spec().p;
  return {"table3",
          name,
          {runner(p, "openssl-montgomery", montgomery, openssl_montgomery),
           runner(p, "openssl-division", plain, openssl_division), our_runner(p, pmns)}};
}

Race table5(const char* name, const char* hex, int pmns, int montgomery, int low_level, int plain) {
  const mpz_class p(hex, 16);
  return {"table5",
          name,
          {runner(p, "gmp-montgomery", montgomery, gmp_montgomery),
           runner(p, "gmp-division", low_level, gmp_division),
           runner(p, "gmp-mpz", plain, mpz_division), our_runner(p, pmns)}};
}

}  // namespace

Races table_races() {
  return {table3("brainpoolP256r1", 177, 181, 718),
          table3("brainpoolP384r1", 267, 294, 1071),
          table3("brainpoolP512r1", 405, 347, 1385),
          table5("kss16-330",
                 "3e188081f2642b9c4e076f4d5f2829747b63d50a1272578fc37cdcb333418dc3"
                 "24597d9edb211a4fa0d",
                 225, 248, 494, 541),
          table5("bn-462",
                 "240480360120023ffffffffff6ff0cf6b7d9bfca0000000000d812908f41c802"
                 "0ffffffffff6ff66fc6ff687f640000000002401b00840138013",
                 349, 368, 709, 762),
          table5("bls12-381",
                 "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f624"
                 "1eabfffeb153ffffb9feffffffffaaab",
                 275, 249, 496, 547)};
}

}  // namespace pmns::bench
