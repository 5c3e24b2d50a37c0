// The emitted C, compiled and run by driver.c. GMP is the oracle.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <pmns/generate.hpp>
#include <pmns/pmns.hpp>
#include <sstream>

#include "cli/commands/commands.hpp"
#include "math/polynomial.hpp"
#include "pmns/bounds.hpp"
#include "support/integers.hpp"
#include "tests/cli/workspace.hpp"
#include "tests/stretched.hpp"

namespace pmns::cli {
namespace {

using detail::modulo;
using testing::HasSubstr;
using testing::Not;

const std::string kStrict =
    " -std=c99 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wmissing-prototypes -Werror ";
const std::string kInLanes = " -Dfp_PREFERS_SCALAR=0";

// The input for driver.c, and what must hold of each line of its output.
class Script {
 public:
  Script(const Parameters& parameters, int rounds) : parameters_(parameters), field_(parameters) {
    const mpz_class& p = parameters.modulus();
    const mpz_class reduced = parameters.system().rho - 1;
    const mpz_class alpha = detail::operand_bound(parameters.system().rho, parameters.delta());
    const mpz_class all_ones = (mpz_class(1) << (8 * field_.byte_length())) - 1;
    for (const mpz_class& x : std::vector<mpz_class>{0, 1, p - 1, p, all_ones}) import(x);
    for (int round = 0; round < rounds; ++round) {
      import(random_.get_z_range(all_ones));
      const Polynomial a = operand(alpha, round);
      const Polynomial b = operand(alpha, round / 2);
      Element product;
      field_.mul(product, field_.from_coefficients(a), field_.from_coefficients(b));
      expect("mul", {a, b}, value(a) * value(b), reduced).exact = field_.coefficients(product);
      expect("sqr", {a}, value(a) * value(a), reduced);
      expect("add", {a, b}, value(a) + value(b), reduced);
      expect("sub", {a, b}, value(a) - value(b), reduced);
      expect("sub", {a, a}, 0, reduced);
      expect("add_lazy", {a, b}, value(a) + value(b), 2 * alpha);
      expect("sub_lazy", {a, b}, value(a) - value(b), 2 * alpha);
      const Polynomial x = operand(reduced, round);
      expect("overflow", {x}, value(x) * value(x) * value(x) << 210, reduced);
      const mpz_class word = detail::power_of_two(63) - 1;
      const Polynomial full = operand(word, round);
      expect("reduce", {full}, value(full), reduced);
      expect("copy", {full}, value(full), word);
    }
  }

  [[nodiscard]] const std::string& input() const { return input_; }

  void check(const std::string& output) const {
    std::istringstream words(output);
    int n = 0, factor_magnitude = 0, magnitude = 0;
    std::size_t bytes = 0;
    words >> n >> bytes >> factor_magnitude >> magnitude;
    ASSERT_EQ(n, parameters_.n());
    EXPECT_EQ(bytes, field_.byte_length());
    EXPECT_EQ(factor_magnitude, parameters_.delta() + 1);
    EXPECT_GE(magnitude, 2 * factor_magnitude);
    EXPECT_LT(magnitude * (parameters_.system().rho - 1), detail::power_of_two(63));
    for (const Line& line : lines_) {
      Polynomial result(detail::index(n));
      std::string hex;
      for (mpz_class& coefficient : result) words >> coefficient;
      ASSERT_TRUE(words >> hex) << line.text;
      ASSERT_EQ(mpz_class(hex, 16), line.value) << line.text;
      ASSERT_EQ(value(result), line.value) << line.text;
      ASSERT_LE(detail::max_norm(result), line.bound) << line.text;
      ASSERT_TRUE(line.exact.empty() || result == line.exact) << line.text;
    }
  }

 private:
  struct Line {
    std::string text;
    mpz_class value;
    mpz_class bound;
    Polynomial exact{};
  };

  [[nodiscard]] mpz_class value(const Polynomial& x) const {
    const mpz_class& p = parameters_.modulus();
    return detail::evaluate(x, parameters_.system().gamma, p) * detail::power_mod(2, -64, p) % p;
  }

  // All at the bound, then all at its negative, then by turns at either and random.
  Polynomial operand(const mpz_class& bound, int round) {
    Polynomial x;
    for (int j = 0; j < parameters_.n(); ++j) {
      const mpz_class size = round < 2 || round % 2 == 0 ? bound : random_.get_z_range(bound + 1);
      x.push_back((round < 2 ? round == 0 : random_.get_z_bits(1) == 0) ? size : -size);
    }
    return x;
  }

  Line& expect(std::string text, const detail::Matrix& operands, const mpz_class& result,
               const mpz_class& bound) {
    for (const Polynomial& operand : operands) {
      for (const mpz_class& x : operand) text += " " + x.get_str();
    }
    input_ += text + "\n";
    return lines_.emplace_back(Line{text, modulo(result, parameters_.modulus()), bound});
  }

  void import(const mpz_class& x) {
    Polynomial bytes;
    for (std::size_t i = field_.byte_length(); i-- > 0;) bytes.emplace_back(x >> (8 * i) & 255);
    expect("in", {bytes}, x, parameters_.system().rho - 1);
  }

  Parameters parameters_;
  Field field_;
  gmp_randclass random_{gmp_randinit_default};
  std::string input_;
  std::vector<Line> lines_;
};

class EmittedC : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!has(GetParam())) GTEST_SKIP() << GetParam() << " is not installed";
  }

  bool has(const std::string& program) { return here_.run("command -v " + program).status == 0; }

  // The driver is compiled apart, from the declarations alone.
  void build(const Parameters& parameters, const std::string& flags,
             const std::string& driver = "") {
    here_.write("field.c", emit_c(parameters, "fp"));
    here_.output(GetParam() + kStrict + flags + " -c field.c");
    here_.output(GetParam() + kStrict + driver + " -I. '" PMNS_EMIT_DRIVER "' field.o -o driver");
  }

  void check(const Parameters& parameters, const std::string& flags, const std::string& link = "") {
    SCOPED_TRACE(parameters.describe() + flags);
    build(parameters, flags, link);
    const Script script(parameters, 20);
    here_.write("input", script.input());
    script.check(here_.output("./driver <input"));
  }

  Workspace here_;
};
INSTANTIATE_TEST_SUITE_P(Emit, EmittedC, testing::Values("gcc", "clang"),
                         [](const auto& compiler) { return compiler.param; });

// n = 5 to 9 has every remainder by the four lanes.
TEST_P(EmittedC, MatchesGmpAtTheSizesOfCurves) {
  check(generate(named_prime("brainpoolP512r1")), "-O2");
  check(generate(named_prime("p384"), {.method = Method::toeplitz}), "-O3" + kInLanes);
  check(generate(named_prime("p256"), {.n = 6, .delta = 20}), "-O1" + kInLanes);
  check(generate(named_prime("p256")), "-O2" + kInLanes);
  check(generate(named_prime("p384"), {.n = 8}), "-O0");
  check(test::stretched(generate(named_prime("p256"))), "-O2 -Dfp_PORTABLE");
}

TEST_P(EmittedC, MatchesGmpWhereHighWordsOnlyJustSuffice) {
  const auto scaled = [](const Parameters& parameters) {
    return emit_c(parameters, "fp").find("PREFERS_SCALAR") != std::string::npos;
  };
  for (const auto& [name, flags] : {std::pair("p256", "-O2"), {"p384", "-O2 -Dfp_PORTABLE"}}) {
    const Parameters parameters = generate(named_prime(name), {.delta = 0});
    ASSERT_TRUE(scaled(parameters));
    check(test::stretched(parameters, scaled), flags);
  }
}

TEST_P(EmittedC, MatchesGmpForAnySystem) {
  check(generate(3, {.method = Method::red64}), "-O2");
  check(generate(mpz_class("18446744073709551557"), {.method = Method::toeplitz}), "-O0");
  check(generate(1009 * 2003, {.factors = {1009, 2003}}), "-O0");
  check(generate(named_prime("modp1024"), {.method = Method::toeplitz}), "-O1");
  // Each prime is the value of its E at 2.
  check(test::stretched(generate(29, {.external = "X^5 - X - 1"})), "-O2");
  check(test::stretched(generate(43, {.external = "X^6 - 3X^3 + X + 1"})), "-O0");
}

TEST_P(EmittedC, HasNoUndefinedBehaviour) {
  const std::string traps = "-fsanitize=undefined -fsanitize-undefined-trap-on-error";
  check(generate(named_prime("brainpoolP512r1")), traps);
  check(test::stretched(generate(named_prime("p256"))), traps + " -Dfp_PORTABLE");
  check(test::stretched(generate(named_prime("p384"), {.n = 8})), traps + " -Dfp_PORTABLE");
}

TEST_P(EmittedC, BranchesOnNoSecret) {
  if (!has("valgrind")) GTEST_SKIP() << "valgrind is not installed";
  const Parameters parameters = generate(named_prime("p256"));
  const Script script(parameters, 1);
  here_.write("input", script.input());
  const std::string command = "valgrind --quiet --error-exitcode=9 ./driver <input";
  for (const char* flags : {"-O2", "-O3 -Dfp_PORTABLE"}) {
    build(parameters, flags, "-DWITH_VALGRIND");
    script.check(here_.output(command));
  }
  // The secrets do reach the results.
  build(parameters, "-O0", "-DWITH_VALGRIND -DWITH_LEAK");
  EXPECT_EQ(here_.run(command).status, 9);
}

TEST_P(EmittedC, NeedsNoLibraryAndSharesAFileWithAnotherField) {
  here_.write("a.c", emit_c(generate(named_prime("p256")), "a"));
  here_.write("b.c", emit_c(generate(101), "Other_2"));
  here_.write("both.c", "#include \"a.c\"\n#include \"b.c\"\n");
  here_.output(GetParam() + kStrict +
               "-O1 -ffreestanding -fno-stack-protector -Da_PORTABLE -c both.c");
  // A freestanding compiler may still call these.
  EXPECT_EQ(here_.run("nm -u both.o | grep -v -e memset -e memcpy").out, "");
  EXPECT_EQ(here_.run("nm -g --defined-only both.o | grep -v -e ' a_' -e ' Other_2_'").out, "");
}

TEST(Emit, WritesAFileOrPrints) {
  const Workspace here;
  here.output("pmns gen --modulus p256 -o p.json && pmns emit p.json -o field.c");
  EXPECT_THAT(here.read("field.c"), HasSubstr("void field_mul("));
  EXPECT_THAT(here.read("field.c"), Not(HasSubstr("SECRET")));
  EXPECT_EQ(here.output("pmns emit p.json -o -"), here.read("field.c"));
  EXPECT_EQ(here.output("PMNS_ISA=portable pmns emit p.json -o -"), here.read("field.c"));
  EXPECT_THAT(here.output("pmns emit p.json --prefix p256 -o -"), Not(HasSubstr("field_")));
}

TEST(Emit, KeepsACompositeSecret) {
  const Workspace here;
  here.output("pmns gen --modulus 2021027 --factors 1009,2003 -o n.json");
  EXPECT_THAT(here.run("pmns emit n.json -o n.c").err, HasSubstr("keep it secret"));
  EXPECT_EQ(here.output("stat -c %a n.c"), "600\n");
  EXPECT_THAT(here.read("n.c"), HasSubstr("KEEP THIS FILE SECRET"));
}

TEST(Emit, RefusesBadInputAndWritesNothing) {
  const Workspace here;
  here.output("pmns gen --modulus p256 -o p.json && ln -s p.json link.c");
  here.output("pmns gen --modulus p256 --method red128 -o wide.json");
  const std::string before = here.read("p.json");
  const std::vector<std::pair<std::string, std::string>> refusals = {
      {"wide.json -o out.c", "these parameters are for red128"},
      {"missing.json -o out.c", "missing.json"},
      {"p.json -o out.c --prefix 9lives", "cannot start a C name"},
      {"p.json -o out.c --prefix 'a*/b'", "cannot start a C name"},
      {"p.json -o out.c --prefix ''", "cannot start a C name"},
      {"p.json -o out.c --prefix " + std::string(33, 'a'), "32 at most"},
      {"p.json -o p.json", "p.json"},
      {"p.json -o link.c", "p.json"},
      {"p.json -o - >>p.json", "p.json"},
      {"p.json -o no/out.c", "no/out.c"},
      {"p.json", "--output"}};
  for (const auto& [arguments, message] : refusals) {
    const Outcome outcome = here.run("pmns emit " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << arguments;
  }
  EXPECT_EQ(here.read("p.json"), before);
  EXPECT_FALSE(std::filesystem::exists(here.path("out.c")));
}

}  // namespace
}  // namespace pmns::cli
