// The figures are those of "PMNS arithmetic for elliptic curve cryptography": cycles on an Intel
// i5-1135G7 with GCC 9.4.
#include <fmt/format.h>

#include <pmns/curves.hpp>
#include <pmns/field.hpp>
#include <pmns/generate.hpp>

#include "bench/contestants/gmp_arithmetic.hpp"
#include "bench/curves/openssl.hpp"
#include "bench/curves/races.hpp"

namespace pmns::bench {
namespace {

// A chain x = x * y, in which `step` takes one product and `value` gives x.
struct Chain {
  mpz_class p;
  mpz_class x = p / 3;
  mpz_class y = p / 7 * 5 + 1;

  template <class Step, class Value>
  Runner runner(const std::string& name, int cycles, const Step& step, const Value& value) const {
    const auto total = std::make_shared<long>(0);
    return {.name = name,
            .run =
                [=](long steps) {
                  for (long i = 0; i < steps; ++i) step();
                  *total += steps;
                },
            .is_right =
                [=, chain = *this] {
                  return value() == chain.x * detail::power_mod(chain.y, *total, chain.p) % chain.p;
                },
            .paper_cycles = cycles};
  }

  template <class Arithmetic>
  Runner on(const Arithmetic& arithmetic, const std::string& name, int cycles) const {
    const auto a =
        std::make_shared<decltype(arithmetic.from_integer(x))>(arithmetic.from_integer(x));
    return runner(
        name, cycles, [=, b = arithmetic.from_integer(y)] { arithmetic.mul(*a, *a, b); },
        [=] { return arithmetic.to_integer(*a); });
  }

  // Through Field::mul, which checks its arguments. The paper times a bare function.
  [[nodiscard]] Runner pmns(int cycles) const {
    const Parameters parameters = generate(p, {.method = Method::red64, .delta = 0});
    Runner ours = on(Field(parameters), "pmns", cycles);
    ours.field = fmt::format("PMNS, n = {}", parameters.n());
    return ours;
  }

  [[nodiscard]] Runner mpz(int cycles) const {
    const auto a = std::make_shared<mpz_class>(x);
    const auto wide = std::make_shared<mpz_class>();
    const auto step = [=, b = y, m = p] {
      *wide = *a * b;
      mpz_mod(a->get_mpz_t(), wide->get_mpz_t(), m.get_mpz_t());
    };
    return runner("gmp-mpz", cycles, step, [=] { return *a; });
  }

  [[nodiscard]] Runner openssl_plain(int cycles) const {
    const auto scratch = openssl::owned(BN_CTX_new(), BN_CTX_free);
    const auto a = openssl::number(x), b = openssl::number(y), m = openssl::number(p);
    return runner(
        "openssl-division", cycles,
        [=] { BN_mod_mul(a.get(), a.get(), b.get(), m.get(), scratch.get()); },
        [=] { return openssl::integer(a.get()); });
  }

  // Only y is in Montgomery's form, so x stays plain.
  [[nodiscard]] Runner openssl_montgomery(int cycles) const {
    const auto scratch = openssl::owned(BN_CTX_new(), BN_CTX_free);
    const auto context = openssl::owned(BN_MONT_CTX_new(), BN_MONT_CTX_free);
    const auto a = openssl::number(x), b = openssl::number(y);
    BN_MONT_CTX_set(context.get(), openssl::number(p).get(), scratch.get());
    BN_to_montgomery(b.get(), b.get(), context.get(), scratch.get());
    return runner(
        "openssl-montgomery", cycles,
        [=] { BN_mod_mul_montgomery(a.get(), a.get(), b.get(), context.get(), scratch.get()); },
        [=] { return openssl::integer(a.get()); });
  }
};

Race table3(const char* name, int pmns, int montgomery, int plain) {
  const Chain chain{Curve(name).spec().p};
  return {"table3",
          name,
          {chain.openssl_montgomery(montgomery), chain.openssl_plain(plain), chain.pmns(pmns)}};
}

Race table5(const char* name, const char* p, int pmns, int montgomery, int low_level, int plain) {
  const Chain chain{mpz_class(p, 16)};
  return {"table5",
          name,
          {chain.on(GmpArithmetic<Reduction::redc_1>(chain.p), "gmp-montgomery", montgomery),
           chain.on(GmpArithmetic<Reduction::division>(chain.p), "gmp-division", low_level),
           chain.mpz(plain), chain.pmns(pmns)}};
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
