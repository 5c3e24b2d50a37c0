#include <gtest/gtest.h>

#include <pmns/pmns.hpp>

#include "bench/contestants/baselines.hpp"
#include "bench/contestants/chain.hpp"
#include "bench/entrant.hpp"
#include "bench/seeded_prime.hpp"

namespace pmns::bench {
namespace {

const std::vector<Op> kOps = {Op::mul,         Op::sqr,         Op::add,
                              Op::convert_in,  Op::convert_out, Op::pow,
                              Op::pow_vartime, Op::mul_batch,   Op::pow_batch};

Case case_of(Op op, const std::string& method, const Subject& subject) {
  return {
      .op = op, .subject = subject, .method = method, .threads = is_batch(op) ? 2 : 1, .batch = 3};
}

void expect_baselines_agree(Op op, const Subject& subject, long steps) {
  for (const std::string& name : baseline_names()) {
    const Case spec = case_of(op, name, subject);
    if (!baseline_obstacle(spec).empty()) continue;
    const Operands operands(spec);
    const auto contestant = baseline_contestant(spec, operands);
    contestant->run(steps);
    EXPECT_TRUE(contestant->agrees_with_gmp(operands)) << spec.name();
  }
}

TEST(Baselines, AgreeWithGmpOnEveryOperation) {
  std::vector<Subject> subjects = {{.modulus = 3}, {.modulus = 65537}};
  for (const char* name : {"p256", "curve25519", "jubjub", "bls12-381", "p521", "modp768"}) {
    subjects.push_back({.modulus = named_prime(name)});
  }
  const mpz_class p = named_prime("p256"), q = named_prime("p384");
  subjects.push_back({.modulus = p * q, .factors = {p, q}});
  for (const Subject& subject : subjects) {
    for (const Op op : kOps)
      expect_baselines_agree(op, subject, is_power(op) || is_batch(op) ? 2 : 300);
  }
}

// A chain of products needs no prime. These sizes reach every kernel, full or with a word to spare.
TEST(Baselines, MultiplyAtEveryWidth) {
  for (unsigned bits = 64; bits <= kMaxModulusBits; bits += bits < 640 ? 64 : 384) {
    expect_baselines_agree(Op::mul, {.modulus = (mpz_class(1) << bits) - 1}, 5);
    expect_baselines_agree(Op::mul, {.modulus = seeded_number(static_cast<int>(bits) - 2, 7)}, 5);
  }
}

TEST(Baselines, NoCarryFormKeepsToItsBound) {
  const mpz_class limit = ((mpz_class(1) << 63) - 1) << 192;
  EXPECT_EQ(no_carry_obstacle(limit - 1), "");
  expect_baselines_agree(Op::mul, {.modulus = limit - 1}, 2000);
  EXPECT_NE(no_carry_obstacle(limit + 1), "");
  EXPECT_NE(no_carry_obstacle(named_prime("curve25519")), "");
  EXPECT_NE(no_carry_obstacle(named_prime("modp1024")), "");
}

TEST(Contestant, OneWrongStepIsCaught) {
  const Operands operands(case_of(Op::mul, "", {.modulus = named_prime("p256")}));
  long step = 0;
  const auto faulty = integer_chain(operands, [&](mpz_class& x) {
    x = (x * operands.operand + (++step == 500 ? 1 : 0)) % operands.modulus;
  });
  faulty->run(499);
  EXPECT_TRUE(faulty->agrees_with_gmp(operands));
  faulty->run(100);
  EXPECT_FALSE(faulty->agrees_with_gmp(operands));
}

TEST(Contestant, EveryMethodAgreesWithGmpOnEveryOperation) {
  Store store({}, [](std::string_view, double) {});
  const Subject subject = store.subject_of_size(1024);
  for (const std::string& method : method_names()) {
    for (const Op op : kOps) {
      const Entrant entrant(case_of(op, method, subject), store);
      entrant.trial().run(is_power(op) || is_batch(op) ? 2 : 20);
      EXPECT_TRUE(entrant.agrees_with_gmp()) << method << " " << to_string(op);
    }
  }
}

}  // namespace
}  // namespace pmns::bench
