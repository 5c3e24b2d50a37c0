// Runs the built program as a user would.
#include <gmock/gmock.h>

#include <pmns/generate.hpp>
#include <pmns/pmns.hpp>

#include "cli/errors.hpp"
#include "cli/soak/soak.hpp"
#include "tests/cli/workspace.hpp"

namespace pmns::cli {
namespace {

using testing::HasSubstr;
namespace fs = std::filesystem;

class Program : public testing::Test, protected Workspace {
 protected:
  void expect_prints(const std::string& arguments, const mpz_class& result) const {
    EXPECT_EQ(output("pmns " + arguments), result.get_str() + "\n") << arguments;
  }

  void expect_fails(const std::string& arguments, const std::string& cause, int status = 2) const {
    const Outcome outcome = run("pmns " + arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause)) << arguments;
  }
};

TEST_F(Program, MultipliesWithEveryMethod) {
  const mpz_class p = named_prime("p521");
  const mpz_class a = p * p / 7;
  const mpz_class b = p / 3;
  for (const char* method :
       {"auto", "red64", "red128", "toeplitz", "toeplitz128", "spectral", "residue"}) {
    expect_prints("mul --modulus P521 --threads 2 --method " + std::string(method) + " " +
                      a.get_str() + " -0x" + b.get_str(16),
                  p - a * b % p);
  }
}

TEST_F(Program, TakesAnyModulusWithNothingToGenerate) {
  for (const unsigned bits : {1U, 2U, 64U, 65U, 2048U, 16385U, 32768U}) {
    for (const int less : {1, 2}) {
      const mpz_class n = (mpz_class(1) << bits) - less;
      if (n == 0) continue;
      const std::string modulus =
          " --modulus 2^" + std::to_string(bits) + "-" + std::to_string(less);
      mpz_class power;
      mpz_powm_ui(power.get_mpz_t(), mpz_class(7).get_mpz_t(), 65537, n.get_mpz_t());
      expect_prints("pow" + modulus + " 7 65537", power);
      expect_prints("mul --threads 2" + modulus + " -1 1", n - 1);
    }
  }
  expect_prints("mul --modulus 10201 --factors 101,101 --method limbs 100 103", 99);
  expect_fails("mul --modulus 0 1 2", "zero");
  expect_fails("mul --modulus 1-8 1 2", "negative");
  expect_fails("mul --modulus 2^32768 1 2", "limit of 32768");
  expect_fails("mul --modulus 2^2^2^2^2^2 1 2", "65536 bits");
  expect_fails("mul --modulus 10403 --factors 101,107 1 2", "product");
  expect_fails("mul --modulus 10403 --method red64 1 2", "factors");
}

TEST_F(Program, ReadsAndWritesNumbers) {
  expect_prints("mul --modulus 101 -3 010", 71);
  expect_prints("mul -3 -4 --modulus 0x65", 12);
  EXPECT_EQ(output("pmns mul --modulus 1009 --hex 0X10 +15"), "0xf0\n");
  EXPECT_EQ(output("echo 101 | pmns mul --modulus - 20 30"), "95\n");
}

TEST_F(Program, RaisesToAnyPower) {
  expect_prints("pow --modulus 101 0 0", 1);
  expect_prints("pow --modulus 101 2 -1", 51);
  expect_prints("pow --modulus 101 --threads 3 --scheduler openmp -2 1000000000000000000003", 93);
  expect_prints("pow --modulus 10403 --factors 101,103 2 14", 16384 - 10403);
  expect_fails("pow --modulus 10403 --factors 101,103 101 -1", "inverse");
}

TEST_F(Program, GeneratesVerifiesAndUsesAFile) {
  const Outcome made = run("pmns gen --modulus p256 --method red64 --n 06 --delta 2 -o p.json");
  EXPECT_EQ(made.status, 0);
  EXPECT_EQ(made.out, "");
  EXPECT_THAT(made.err, HasSubstr("%"));
  const Parameters parameters = Parameters::load(path("p.json"));
  EXPECT_EQ(parameters.n(), 6);
  EXPECT_EQ(parameters.delta(), 2);
  EXPECT_THAT(output("pmns verify p.json"), HasSubstr("red64"));
  expect_prints("mul --params p.json 6 7", 42);
  expect_fails("mul --params p.json --method red128 6 7", "is for the method red64");

  const std::string text = read("p.json");
  write("cut.json", text.substr(0, text.size() / 2));
  expect_fails("verify cut.json", "cut.json", 1);
  expect_fails("mul --params cut.json 6 7", "cut.json");
  expect_fails("verify absent.json", "absent.json");
}

TEST_F(Program, PassesOptionsToTheGenerator) {
  const auto generated = [&](const std::string& options) {
    return Parameters::from_json(output("pmns gen --modulus p256 --method red64 -o - " + options));
  };
  EXPECT_EQ(generated("--least-n").n(), 5);
  EXPECT_EQ(generated("--external 'X^7 - 3'").system().external,
            Polynomial({-3, 0, 0, 0, 0, 0, 0, 1}));
  EXPECT_EQ(generated("--seed 5").to_json(), generated("--seed 5").to_json());
  EXPECT_NE(generated("--seed 5").to_json(), generated("--seed 6").to_json());
}

TEST_F(Program, KeepsAnRsaKeyPrivate) {
  output("openssl genrsa -out key.pem 512");
  const std::string key = read("key.pem");
  output("umask 022 && pmns gen --modulus key.pem -o key.json");
  EXPECT_EQ(fs::status(path("key.json")).permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  expect_prints("mul --modulus key.pem -6 -7", 42);
  EXPECT_FALSE(fs::exists(path("cache")));
  expect_fails("gen --modulus key.pem -o ./key.pem", "would replace it");
  EXPECT_EQ(read("key.pem"), key);
}

TEST_F(Program, RefusesBadSystemsAndLeavesNoFile) {
  const std::pair<std::string, const char*> cases[] = {
      {"100", "even"},
      {"1", "3"},
      {"-7", "3"},
      {"10403", "factors"},
      {"0x1" + std::string(4096, '1'), "16384"},
      {"twelve", "not a number"},
      {"ffdhe2084", "ffdhe2048"},
      {"10605 --factors 101,105", "prime"},
      {"10403 --factors 101,107", "product"},
      {"p256 --method red65", "red64"},
      {"p256 --method red64 --n 2", "n = 2"},
      {"p256 --n five", "not a whole number"},
      {"p256 --n 5 --least-n", "excludes"},
      {"p256 --seed -1", "not between 0 and"},
      {"p256 --external '2X^5-1'", "monic"},
  };
  for (const auto& [arguments, cause] : cases) {
    expect_fails("gen -o p.json --modulus " + arguments, cause);
    EXPECT_FALSE(fs::exists(path("p.json"))) << arguments;
  }
}

TEST_F(Program, ChecksTheOutputBeforeGenerating) {
  const Outcome outcome = run("pmns gen --modulus modp8192 -o absent/p.json");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("absent/p.json"));
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("%")));
}

TEST_F(Program, RefusesBadUsage) {
  write("p256", "101\n");
  expect_fails("", "Usage");
  expect_fails("multiply", "--help");
  expect_fails("mul 1 2", "--modulus or --params");
  expect_fails("mul --modulus 101 --params p.json 1 2", "excludes");
  expect_fails("mul --modulus 101 1", "B is required");
  expect_fails("mul --modulus 101 1 ff", "'ff' is not a number");
  expect_fails("mul --modulus 101 --threads 0 1 2", "between 1 and 256");
  expect_fails("mul --modulus 101 --threads 99999999999 1 2", "between 1 and 256");
  expect_fails("mul --modulus 101 --scheduler fibres 1 2", "openmp");
  expect_fails("mul --modulus p256 1 2", "write ./p256");
  expect_fails("mul --modulus 101 1 2 >/dev/full", "standard output");
  EXPECT_THAT(output("pmns pow --help"), HasSubstr("EXPONENT"));
}

TEST_F(Program, SoaksEveryMethodAndScheduler) {
  const std::string report = output("pmns soak --max-bits 200 --multiplications 5000 --seed 9");
  for (const char* part :
       {"method red64",    "method spectral",     "method residue",         "isa portable",
        "threads 2",       "scheduler openmp",    "scheduler pthread",      "method twin",
        "method mont52",   "method limbs",        "ifma emulated",          "ifma withheld",
        "modulus even",    "modulus prime power", "modulus 2^k + 1",        "call powm_sec",
        "call powm_batch", "call FixedBase",      "call multi_pow_vartime", "call inverse_batch",
        "call next_prime", "call RsaKey",         "agree with GMP (seed 9)"}) {
    EXPECT_THAT(report, HasSubstr(part));
  }
}

TEST_F(Program, SoaksTheLargestModuli) {
  EXPECT_THAT(output("pmns soak --min-bits 32000 --max-bits 32768 --multiplications 50"),
              HasSubstr("0 primes, 7 others"));
  expect_fails("soak --min-bits 3000", "above the 2048");
}

TEST(SoakProgram, NoticesWrongIntegerArithmetic) {
  const mpz_class n = mpz_class(1) << 100;
  const SoakProgram program(n, 200, 1);
  EXPECT_NO_THROW((void)program.run(Field(n)));
  EXPECT_THROW((void)program.run(Field(2 * n)), CheckFailed);
}

TEST(SoakProgram, NoticesWrongArithmetic) {
  // The same shape of system with another modulus accepts every step, and gets other values.
  const GenerateOptions options{.method = Method::red64, .n = 2, .delta = 3};
  const Parameters right = generate(1'000'003, options);
  const SoakProgram program(right, 200, 1);
  EXPECT_FALSE(program.run(Field(right)).empty());
  EXPECT_THROW((void)program.run(Field(generate(2'000'000'011, options))), CheckFailed);
}

}  // namespace
}  // namespace pmns::cli
