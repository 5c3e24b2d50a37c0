#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "parameters/version_1.hpp"
#include "support/files.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

std::string fixture(Method method) {
  return detail::read_file(PMNS_TEST_DATA "/" + std::string(to_string(method)) + ".json", 1 << 20);
}

std::string error_reading(const std::string& text) {
  return error_of([&] { Parameters::from_json(text); });
}

class Fixture : public testing::TestWithParam<Method> {};
INSTANTIATE_TEST_SUITE_P(Files, Fixture, testing::ValuesIn(kMethods), kMethodName);

TEST_P(Fixture, OfVersionOneLoadsWhole) {
  const Parameters parameters = Parameters::from_json(fixture(GetParam()));
  EXPECT_EQ(parameters.method(), GetParam());
  const Json old = Json::parse(fixture(GetParam()));
  const Json saved = Json::parse(parameters.to_json());
  for (const auto& item : old.items()) EXPECT_EQ(saved.at(item.key()), item.value()) << item.key();
  check_everywhere(parameters);
}

// Users' files hold these sums, so no change may move them. They were computed apart from the
// library.
TEST(Checksum, OfVersionOneIsFrozen) {
  System system{.method = Method::red64,
                .modulus = 19,
                .external = {-1, 0, 0, 1},
                .gamma = 7,
                .rho = 255,
                .delta = 2,
                .basis = {{1, 0}, {-42, 3}}};
  EXPECT_EQ(detail::version_1_checksum(system), "b3e33326bdb02dfc");
  system.method = Method::spectral;
  system.automatic = system.composite = true;
  system.external = {1, 1, -1, 12, 1};
  system.basis.clear();
  system.m = {-1, 16};
  system.shape = {3, 17, 4};
  EXPECT_EQ(detail::version_1_checksum(system), "92f802680ed292c7");
  system.method = Method::residue;
  system.shape = {};
  system.bases = {{{5, 11}, {17, 23}}};
  EXPECT_EQ(detail::version_1_checksum(system), "8e3967d9b7b2190e");
}

TEST_P(Fixture, KeepsItsChecksumInAnotherSpelling) {
  Json json = Json::parse(fixture(GetParam()));
  json["modulus"] = mpz_class(json["modulus"].get<std::string>(), 0).get_str();
  std::erase(json["external"].get_ref<std::string&>(), ' ');
  json.erase("n");
  EXPECT_EQ(error_reading(json.dump(7)), "no error");
}

// Without the checksum, only the mathematics stands between an edit and a wrong result.
TEST_P(Fixture, WithOneNumberChangedIsRefusedOrStillRight) {
  const Json flat = Json::parse(fixture(GetParam())).flatten();
  int accepted = 0;
  for (const auto& [key, value] : flat.items()) {
    const bool hex = value.is_string() && value.get<std::string>().find("0x") < 2;
    if (!hex && !value.is_number()) continue;
    const mpz_class x = hex ? mpz_class(value.get<std::string>(), 0) : mpz_class(value.get<long>());
    for (const mpz_class& changed : Polynomial{x + 1, x - 1, x + 2, 2 * x, x / 2, 0, -x, x << 40}) {
      if (changed == x) continue;
      Json edited = flat;
      edited[key] = changed.get_str();
      EXPECT_NE(error_reading(edited.unflatten().dump()), "no error") << key;
      edited.erase("/checksum");
      if (error_reading(edited.unflatten().dump()) != "no error") continue;
      const Parameters parameters = Parameters::from_json(edited.unflatten().dump());
      check_field(Field(parameters), parameters, 5);
      ++accepted;
    }
  }
  EXPECT_GT(accepted, 0);
}

TEST(Files, ReadTheSameHoweverTheyWereSaved) {
  const std::string clean = fixture(Method::red64);
  std::string crlf;
  std::string little;
  std::string big;
  for (const char c : clean) {
    crlf += c == '\n' ? std::string("\r\n") : std::string(1, c);
    little += {c, '\0'};
    big += {'\0', c};
  }
  for (const std::string& text : {crlf, "\xef\xbb\xbf" + clean, "\xff\xfe" + little,
                                  "\xfe\xff" + big, "\n\n" + clean, Json::parse(clean).dump()}) {
    EXPECT_EQ(Parameters::from_json(text).to_json(), Parameters::from_json(clean).to_json());
  }
}

TEST(Files, ThatAreDamagedNameTheCause) {
  const std::string clean = fixture(Method::toeplitz);
  const auto with = [&](const char* key, const Json& value) {
    Json json = Json::parse(clean);
    json[key] = value;
    if (value.is_null()) json.erase(key);
    return json.dump();
  };
  const std::vector<std::pair<std::string, const char*>> cases = {
      {"", "empty or truncated"},
      {clean.substr(0, clean.size() / 2), "truncated"},
      {clean + "x", "syntax error"},
      {"[1]", "not a parameter file"},
      {std::string(100000, '['), "nested"},
      {std::string(17 << 20, ' '), "at most"},
      {"{\"n\": 1e999}", "'n' holds a large"},
      {"{\"delta\": 0," + clean.substr(1), "appears twice"},
      {"{\"gamma\": " + std::string(400, '7') + "}",
       "'gamma' holds a large or hex number, which must be in quotes"},
      {"{\"m\": [-0x1f]}", "'m' holds a large or hex number"},
      {with("gamma", 1e30), "must be in quotes"},
      {with("version", 1.0),
       "'version' must hold integers, written with no point or exponent, not 1.0"},
      {with("version", 2), "unknown format version 2"},
      {with("gamma", nullptr), "'gamma' is missing"},
      {with("gamma", "0x5"), "not a root"},
      {with("gamma", 1.5), "must hold integers"},
      {with("gama", 1), "unknown key"},
      {with("method", "auto"), "must name its method"},
      {with("method", "red64"), "needs a basis"},
      {with("composite", true), "is prime"},
      {with("external", "X^100000 - 2"), "at most 256"},
      {with("m", {1, 2}), "coefficients"},
      {with("delta", 100000), "does not meet its bounds"},
      {with("delta", 0), "checksum"}};
  for (const auto& [text, cause] : cases) EXPECT_THAT(error_reading(text), HasSubstr(cause));
}

class Saving : public testing::Test {
 protected:
  const fs::path folder = fs::path(testing::TempDir()) / ("pmns-files-" + std::to_string(getpid()));
  const Parameters prime = generate(101);

  Saving() { fs::create_directories(folder); }
  ~Saving() override { fs::remove_all(folder); }
  [[nodiscard]] auto files() const { return std::distance(fs::directory_iterator(folder), {}); }
};

TEST_F(Saving, KeepsACompositeFromOtherUsers) {
  prime.save(folder / "p.json");
  fs::permissions(folder / "p.json", fs::perms::all);
  generate(101 * 103, {.factors = {101, 103}}).save(folder / "p.json");
  EXPECT_EQ(fs::status(folder / "p.json").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(Parameters::load(folder / "p.json").modulus(), 101 * 103);
  EXPECT_EQ(files(), 1);
}

TEST_F(Saving, WritesThroughALink) {
  fs::create_symlink("real.json", folder / "link.json");
  prime.save(folder / "link.json");
  EXPECT_TRUE(fs::is_symlink(folder / "link.json"));
  EXPECT_EQ(Parameters::load(folder / "real.json").modulus(), 101);
}

TEST_F(Saving, LeavesNothingWhenItFails) {
  EXPECT_THAT(error_of([&] { prime.save(folder / "missing" / "p.json"); }),
              HasSubstr("No such file"));
  EXPECT_THAT(error_of([&] { prime.save(folder); }), HasSubstr("directory"));
  EXPECT_THAT(error_of([&] { Parameters::load(folder); }), HasSubstr("directory"));
  EXPECT_THAT(error_of([&] { Parameters::load("/dev/zero"); }), HasSubstr("too large"));
  EXPECT_EQ(files(), 0);
}

}  // namespace
}  // namespace pmns::test
