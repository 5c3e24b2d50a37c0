// What the library's tests share. GMP is the oracle throughout.
#pragma once
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <pmns/generate.hpp>
#include <pmns/pmns.hpp>
#include <string>
#include <vector>

#include "bench/tally.hpp"
#include "field/state.hpp"
#include "support/integers.hpp"

namespace pmns::test {

using detail::modulo;
using detail::power_mod;
using testing::HasSubstr;

inline const std::vector kWordMethods = {Method::red64, Method::red128, Method::toeplitz,
                                         Method::toeplitz128};
inline const std::vector kMethods = {Method::red64,       Method::red128,   Method::toeplitz,
                                     Method::toeplitz128, Method::spectral, Method::residue};

inline const std::vector kIsas = {Isa::portable, Isa::avx2, Isa::avx512};

/// The instruction sets that this CPU has. tests/simd/isa_test.cpp shows the others as skipped.
std::vector<Isa> isas();

/// Whether an integer method takes n on that instruction set, with IFMA emulated where it lacks.
bool serves(Method method, const mpz_class& n, Isa isa = Isa::avx512);

/// A suite with a test for each instruction set, which is skipped if the CPU or PMNS_ISA lacks it.
class EachIsa : public testing::TestWithParam<Isa> {
 protected:
  void SetUp() override;
};
#define PMNS_FOR_EACH_ISA(prefix, suite)                            \
  INSTANTIATE_TEST_SUITE_P(prefix, suite, testing::ValuesIn(kIsas), \
                           [](const auto& isa) { return std::string(to_string(isa.param)); })

/// Seeded, so every run sees the same values.
mpz_class random_below(const mpz_class& limit);
mpz_class random_prime(int bits, unsigned seed = 1);

bool gmp_says_prime(const mpz_class& n);
/// The least prime k * step + 1 of that many bits or just over.
mpz_class prime_after(int bits, const mpz_class& step);

/// The message of the Error that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

/// What the library's calls report during `action`.
inline bench::Tally tally_of(const std::function<void()>& action) {
  bench::Tally tally;
  tally.watch(action);
  return tally;
}

/// What coefficients stand for, by evaluation at gamma.
mpz_class value_of(const Polynomial& coefficients, const Parameters& parameters);

/// Operands with every coefficient at its bound, in several patterns of signs.
std::vector<Polynomial> extreme_operands(const Parameters& parameters);

/// Checks products of extreme operands and a chain of `steps` products, squares and sums. Returns
/// the coefficients of the results, for comparison between fields.
std::vector<Polynomial> check_field(const Field& field, const Parameters& parameters,
                                    int steps = 50);

/// check_field on every instruction set, which must agree bit for bit.
void check_everywhere(const Parameters& parameters, int steps = 50);

inline const auto kMethodName = [](const testing::TestParamInfo<Method>& info) {
  return std::string(to_string(info.param));
};

}  // namespace pmns::test
