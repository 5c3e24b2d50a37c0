#include <gtest/gtest.h>

#include <pmns/pmns.hpp>

#include "bench/compare.hpp"
#include "bench/contestants/baselines.hpp"
#include "bench/contestants/chain.hpp"
#include "bench/session.hpp"
#include "simd/features.hpp"

namespace pmns::bench {
namespace {

Case case_of(Op op, const std::string& method, const Subject& subject) {
  return {.op = op,
          .subject = subject,
          .method = method,
          .threads = is_batch(op) ? 2 : 1,
          .workload = {.batch = 3}};
}

long steps_for(Op op) { return is_long(op) || is_counted(op) ? 2 : 300; }

void expect_baselines_agree(Op op, const Subject& subject, long steps) {
  if (is_rsa(op) && subject.factors.empty()) return;
  if ((is_jacobi(op) && !subject.odd()) || (op == Op::shamir && gcd(subject.modulus, 6) != 1))
    return;
  const Operands operands(case_of(op, "", subject));
  EXPECT_EQ(baseline_obstacle(reference_case(case_of(op, "", subject))), "");
  for (const std::string& name : baseline_names()) {
    const Case spec = case_of(op, name, subject);
    if (!baseline_obstacle(spec).empty()) continue;
    const auto contestant = baseline_contestant(spec, operands);
    contestant->run(steps);
    EXPECT_TRUE(contestant->agrees_with_gmp()) << spec.name();
  }
}

TEST(Baselines, AgreeWithGmpOnEveryOperation) {
  std::vector<Subject> subjects = {{.modulus = mpz_class(1) << 300},
                                   {.modulus = 6 * seeded_number(700, 1)}};
  for (const int small : {1, 2, 3, 243, 65537}) subjects.push_back({.modulus = small});
  for (const char* name : {"p256", "curve25519", "jubjub", "bls12-381", "p521", "modp768"}) {
    subjects.push_back({.modulus = named_prime(name)});
  }
  const mpz_class p = named_prime("p256"), q = named_prime("p384");
  subjects.push_back({.modulus = p * q, .factors = {p, q}});
  for (const Subject& subject : subjects) {
    for (const Op op : all_ops()) expect_baselines_agree(op, subject, steps_for(op));
  }
}

// A chain of products needs no prime. These sizes reach every kernel, full or with a word to spare.
TEST(Baselines, MultiplyAtEveryWidth) {
  for (unsigned bits = 64; bits <= kMaxFieldBits; bits += bits < 640               ? 64
                                                          : bits < kMaxModulusBits ? 384
                                                                                   : 8192) {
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
  EXPECT_TRUE(faulty->agrees_with_gmp());
  faulty->run(100);
  EXPECT_FALSE(faulty->agrees_with_gmp());
}

TEST(Contestant, OneWrongStepIsCaughtInAnyLap) {
  const Operands operands(case_of(Op::pow, "", random_subject(1024)));
  ASSERT_GT(operands.lap, 1);
  const long steps = 3 * operands.lap + 1;
  for (const long wrong : {1L, operands.lap + 1, 3 * operands.lap, steps, steps + 1}) {
    long step = 0;
    const auto faulty = integer_chain(operands, [&](mpz_class& x) {
      x = powm(x, operands.exponent, operands.modulus) + (++step == wrong ? 1 : 0);
    });
    faulty->run(steps);
    EXPECT_EQ(faulty->agrees_with_gmp(), wrong > steps) << wrong;
  }
}

TEST(Contestant, DoingNothingIsCaught) {
  Store store({}, [](std::string_view, double) {});
  for (const Op op : all_ops()) {
    const Operands operands(case_of(op, "", store.rsa_subject(256)));
    const auto idle = integer_chain(operands, [](mpz_class&) {});
    idle->run(2);
    EXPECT_FALSE(idle->agrees_with_gmp()) << to_string(op);
  }
}

TEST(Contestant, EveryMethodAgreesWithGmpOnEveryOperation) {
  Store store({}, [](std::string_view, double) {});
  const Subject prime = store.subject_of_size(1024), key = store.rsa_subject(512);
  for (const std::string& method : method_names()) {
    for (const Op op : all_ops()) {
      const Case spec = case_of(op, method, is_rsa(op) || op == Op::next_prime ? key : prime);
      if (!method_obstacle(spec).empty()) continue;
      if (method == "mont52" && !detail::usable_features().ifma) continue;
      if (method == "mont29" && !detail::usable_features().avx2) continue;
      Entrant entrant(spec, store);
      entrant.trial().run(std::min(steps_for(op), 20L));
      EXPECT_FALSE(entrant.finish({}).wrong) << spec.name();
    }
  }
}

TEST(Contestant, AFunctionSaysWhatDidItsWork) {
  Store store({}, [](std::string_view, double) {});
  const Subject subject = random_subject(2048);
  const auto arithmetic = [&](Op op) {
    Entrant entrant(
        {.op = op, .subject = subject, .method = kFunction, .workload = {.exponent_bits = 2}},
        store);
    entrant.trial().run(1);
    return entrant.finish({}).setup->arithmetic;
  };
  EXPECT_EQ(arithmetic(Op::powm), "gmp");
  EXPECT_EQ(arithmetic(Op::powm_sec), to_string(Field(subject.modulus).method()));
}

}  // namespace
}  // namespace pmns::bench
