// The options for people who study a system: gen --gamma, verify --full and bench --params.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <pmns/pmns.hpp>
#include <sstream>

#include "math/polynomial.hpp"
#include "support/integers.hpp"
#include "tests/cli/workspace.hpp"

namespace pmns::cli {
namespace {

using testing::HasSubstr;
using testing::Not;

// The numbers of the assignment to `name`, in order.
Polynomial numbers_of(const std::string& text, const std::string& name) {
  const std::size_t at = text.find("\n" + name + " = ");
  if (at == std::string::npos) return {};
  std::string rest = text.substr(at + name.size() + 4);
  std::ranges::replace_if(
      rest, [](char c) { return c == '[' || c == ']' || c == ','; }, ' ');
  std::istringstream words(rest);
  Polynomial numbers;
  for (mpz_class x; words >> x;) numbers.push_back(x);
  return numbers;
}

TEST(VerifyFull, PrintsGammaTheZerosAndTheirInverse) {
  const Workspace here;
  for (const std::string method :
       {"red64", "red128", "toeplitz", "toeplitz128", "spectral", "residue"}) {
    SCOPED_TRACE(method);
    here.output("pmns gen --modulus modp2048 -o p.json --method " + method);
    const Parameters parameters = Parameters::load(here.path("p.json"));
    const System& system = parameters.system();
    const std::string text = here.output("pmns verify --full p.json");
    EXPECT_EQ(numbers_of(text, "gamma"), Polynomial{system.gamma});
    EXPECT_EQ(numbers_of(text, "rho"), Polynomial{system.rho});
    EXPECT_EQ(numbers_of(text, "E"), system.external);

    const bool dense = !system.basis.empty();
    const detail::Matrix rows = dense ? system.basis : detail::rotations(system.m, system.external);
    const std::size_t n = rows.size();
    const Polynomial zeros = numbers_of(text, dense ? "G" : "M");
    const Polynomial inverse = numbers_of(text, dense ? "G_prime" : "M_prime");
    ASSERT_EQ(zeros.size(), dense ? n * n : n);
    ASSERT_EQ(inverse.size(), zeros.size());
    for (std::size_t at = 0; at < zeros.size(); ++at) {
      ASSERT_EQ(zeros[at], rows[at / n][at % n]);
      mpz_class sum = at / n == at % n ? 1 : 0;
      for (std::size_t k = 0; k < n; ++k) sum += inverse[at / n * n + k] * rows[k][at % n];
      ASSERT_EQ(sum % parameters.phi(), 0);
    }
  }
  EXPECT_THAT(here.output("pmns verify p.json"), Not(HasSubstr("gamma =")));
}

TEST(GenGamma, BuildsTheSystemOnThatRoot) {
  const Workspace here;
  const auto system = [&](const std::string& arguments) {
    return Parameters::from_json(here.output("pmns gen -o - " + arguments)).system();
  };
  EXPECT_EQ(system("--modulus 19 --external X^3-1 --gamma 7").gamma, 7);
  EXPECT_EQ(system("--modulus 19 --external X^3-1 --gamma 0xb").gamma, 11);
  EXPECT_EQ(system("--modulus 2^255-19 --gamma 2^51").external,
            detail::parse_polynomial("X^5 - 19"));
  const Outcome outcome = here.run("pmns gen -o - --modulus 19 --external X^3-1 --gamma 8");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("gamma is not a root of E"));
  EXPECT_THAT(here.run("pmns gen -o - --modulus 19 --gamma seven").err, HasSubstr("--gamma"));
}

TEST(BenchParams, TimesTheSystemInTheFile) {
  const Workspace here;
  here.output("pmns gen --modulus 2021027 --factors 1009,2003 --method toeplitz --n 11 -o p.json");
  const std::string bench =
      "pmns bench --params p.json --repetitions 1 --threads 1 --baselines none";
  const std::string report = here.output(bench + " --format json");
  EXPECT_THAT(report, HasSubstr("\"n\": 11"));
  EXPECT_THAT(report, Not(HasSubstr("2021027")));
  EXPECT_THAT(here.output(bench + " --methods red64"), HasSubstr("the file is for toeplitz"));
  const std::string before = here.read("p.json");
  for (const char* clash : {" --bits 256", " --modulus 7", " --n 5", " -o p.json"}) {
    EXPECT_EQ(here.run(bench + clash).status, 2) << clash;
  }
  EXPECT_EQ(here.read("p.json"), before);
}

}  // namespace
}  // namespace pmns::cli
