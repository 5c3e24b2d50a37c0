// The systems that the papers print, with their misprints corrected. See data/README.md.
#include <fstream>
#include <nlohmann/json.hpp>

#include "gen/basis.hpp"
#include "math/lattice.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

using Json = nlohmann::json;

mpz_class integer(const Json& x) {
  return x.is_string() ? mpz_class(x.get<std::string>(), 0) : mpz_class(x.get<long>());
}

Polynomial polynomial(const Json& list) {
  Polynomial x;
  for (const Json& entry : list) x.push_back(integer(entry));
  return x;
}

Json published() { return Json::parse(std::ifstream(PMNS_TEST_DATA "/published-systems.json")); }

Json published(const std::string& name) {
  const Json all = published();
  return *std::find_if(all.begin(), all.end(),
                       [&](const Json& entry) { return entry["name"] == name; });
}

System system_of(const Json& entry) {
  System system{.method = entry.contains("M") ? Method::toeplitz : Method::red64,
                .modulus = integer(entry["p"]),
                .external = polynomial(entry["E"]),
                .gamma = integer(entry["gamma"]),
                .rho = integer(entry["rho"]),
                .delta = entry.value("delta", 0),
                .m = polynomial(entry.value("M", Json::array()))};
  for (const Json& row : entry.value("witness_basis", Json::array()))
    system.basis.push_back(polynomial(row));
  return system;
}

// The printed representatives are not in Montgomery form.
void check_representatives(const Json& entry, const Parameters& parameters) {
  const Field field(parameters);
  const mpz_class over_phi = power_mod(2, -64, parameters.modulus());
  for (const Json& pair : entry.value("representatives", Json::array())) {
    const Element a = field.from_coefficients(polynomial(pair["coefficients"]));
    EXPECT_TRUE(field.equal(a, field.from_integer(integer(pair["value"]) * over_phi)));
  }
}

TEST(Published, SystemsMultiplyCorrectly) {
  int count = 0;
  for (const Json& entry : published()) {
    if (entry["name"] == "toy-19") continue;
    SCOPED_TRACE(entry["name"].get<std::string>());
    const Parameters parameters(system_of(entry));
    check_everywhere(parameters, 200);
    check_representatives(entry, parameters);
    if (entry.contains("M_prime")) {
      const Polynomial printed = polynomial(entry["M_prime"]);
      const auto rows = detail::zeros_of(parameters.system(), detail::Zeros::rotations);
      const auto inverse = detail::negated_inverse(rows).front();
      for (std::size_t j = 0; j < printed.size(); ++j) {
        EXPECT_EQ(static_cast<std::uint64_t>(inverse[j]),
                  static_cast<std::uint64_t>(detail::low_words(printed[j])));
      }
    }
    ++count;
  }
  EXPECT_EQ(count, 16);
}

// Equation 5 of their paper takes rho from an LLL basis, so that is the basis to try them with.
TEST(Published, MisprintedValuesOfRhoAreRefused) {
  for (const char* name : {"ecc-brainpoolP512r1", "ecc-bn462"}) {
    System system = system_of(published(name));
    system.rho = integer(published(name)["printed_rho"]);
    const GenerateOptions options;
    detail::Context context(options);
    system.basis =
        detail::reduced_basis(system.modulus, system.gamma, published(name)["n"], context);
    EXPECT_THAT(error_of([&] { (void)Parameters(system); }), HasSubstr("not below rho")) << name;
  }
}

// The papers give it no reduction, and rho = 2 is too small for Montgomery's.
TEST(Published, TheToySystemWorksWithABasis) {
  const Json entry = published("toy-19");
  System system = system_of(entry);
  system.basis = {{1, 1, 1}, {-2, 3, 0}, {0, -2, 3}};
  EXPECT_THAT(error_of([&] { (void)Parameters(system); }), HasSubstr("rho must be at least 3"));
  system.rho = 0;
  const Parameters parameters(system);
  check_everywhere(parameters);
  check_representatives(entry, parameters);
  system.modulus = 9;  // as one paper prints it
  EXPECT_THAT(error_of([&] { (void)Parameters(system); }), HasSubstr("does not vanish"));
}

// The rotations of this M span a third of the lattice, which a test against M alone would miss.
TEST(Published, EqualityLooksPastTheMultiplesOfM) {
  const Parameters parameters(system_of(published("amns-224")));
  const Field field(parameters);
  const System& other = parameters.system();
  int zeros = 0;
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    const System found =
        generate(other.modulus, {.method = Method::red64, .external = "X^4 + 2", .seed = seed})
            .system();
    if (found.gamma != other.gamma) continue;
    for (const Polynomial& row : found.basis) {
      EXPECT_TRUE(field.equal(field.from_coefficients(row), field.zero()));
      ++zeros;
    }
  }
  EXPECT_GT(zeros, 0);
}

}  // namespace
}  // namespace pmns::test
