#include <gmock/gmock.h>
#include <gmpxx.h>

#include "tests/cli/workspace.hpp"

namespace pmns::cli {
namespace {

class Prime : public testing::Test, protected Workspace {
 protected:
  void expect(const std::string& arguments, const std::string& answer, int status) const {
    const Outcome outcome = run("pmns prime " + arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    if (status == 2) {
      EXPECT_THAT(outcome.err, testing::HasSubstr(answer)) << arguments;
    } else {
      EXPECT_EQ(outcome.out, answer + "\n") << arguments;
    }
  }

  [[nodiscard]] mpz_class found(const std::string& arguments) const {
    return mpz_class(output("pmns prime " + arguments), 0);
  }
};

bool gmp_says_prime(const mpz_class& n) { return mpz_probab_prime_p(n.get_mpz_t(), 24) != 0; }

TEST_F(Prime, TestsANumber) {
  for (const char* n : {"2", "0x65", "p521"}) expect(n, "prime", 0);
  for (const char* n : {"0", "1", "-7", "561", "2047"}) expect(n, "not prime", 1);
  expect("--safe modp1024", "safe prime", 0);
  expect("--safe 13", "prime, but not safe", 1);
  write("n.txt", "1000003\n");
  expect("n.txt", "prime", 0);
}

TEST_F(Prime, FindsOneOfTheSizeAskedFor) {
  for (const std::size_t bits : {2U, 3U, 4U, 5U, 64U, 200U}) {
    for (const bool safe : {false, bits > 2}) {
      const mpz_class p =
          found("--seed 3 --hex --bits " + std::to_string(bits) + (safe ? " --safe" : ""));
      EXPECT_EQ(mpz_sizeinbase(p.get_mpz_t(), 2), bits);
      EXPECT_TRUE(gmp_says_prime(p) && (!safe || gmp_says_prime(p / 2))) << p;
    }
  }
}

TEST_F(Prime, RepeatsItselfOnlyWithASeed) {
  EXPECT_EQ(found("--bits 600 --seed 1"), found("--bits 600 --seed 1 --threads 3"));
  EXPECT_NE(found("--bits 200 --seed 1"), found("--bits 200 --seed 2"));
  EXPECT_NE(found("--bits 200"), found("--bits 200"));
}

TEST_F(Prime, RefusesBadUsage) {
  expect("", "--bits", 2);
  expect("7 --bits 8", "excludes", 2);
  expect("7 --seed 1", "requires", 2);
  expect("--bits 1", "between 2 and 32768", 2);
  expect("--bits 2 --safe", "no safe prime", 2);
  expect("seven", "not a number", 2);
  expect("0x" + std::string(9000, 'f'), "32768", 2);
}

}  // namespace
}  // namespace pmns::cli
