// Parameters as JSON. docs/format.md describes the file.
#include <algorithm>

#include "math/polynomial.hpp"
#include "parameters/version_1.hpp"
#include "primes/primes.hpp"
#include "simd/rounding.hpp"
#include "support/files.hpp"
#include "support/integers.hpp"
#include "support/json.hpp"

namespace pmns {

using namespace detail;

namespace {

constexpr std::size_t kMaxFileBytes = std::size_t{16} << 20;
constexpr std::size_t kMaxNumberLength = 5000;  // a modulus of kMaxModulusBits in decimal
constexpr std::array<std::string_view, 19> kKeys = {
    "format",   "version", "method",   "automatic",  "modulus",    "composite",  "n",
    "external", "gamma",   "rho",      "delta",      "digits",     "digit_bits", "phi_digits",
    "m",        "basis",   "checksum", "first_base", "second_base"};

mpz_class integer(const Json& value, std::string_view key) {
  if (value.is_number_integer()) return mpz_class(value.dump(), 10);
  if (value.is_string()) {
    const auto& text = value.get_ref<const std::string&>();
    if (text.size() > kMaxNumberLength) throw Error(excerpt(key) + " is too large");
    if (const auto number = parse_integer(text)) return *number;
    refuse("{} must hold integers, in decimal or in hex after 0x, not {}", excerpt(key),
           excerpt(text));
  }
  if (!value.is_number()) throw Error(excerpt(key) + " must hold integers");
  if (std::abs(value.get<double>()) >= 0x1p63) ask_for_quotes(key);
  refuse("{} must hold integers, written with no point or exponent, not {}", excerpt(key),
         value.dump());
}

const Json& list(const Json& value, std::string_view key) {
  if (!value.is_array() || value.size() > kMaxDegree) {
    refuse("'{}' must be a list of at most {} entries", key, kMaxDegree);
  }
  return value;
}

Polynomial polynomial(const Json& value, std::string_view key) {
  Polynomial row;
  for (const Json& entry : list(value, key)) row.push_back(integer(entry, key));
  return row;
}

int small(const Record& file, const char* key) {
  const mpz_class value = integer(file.at(key), key);
  if (bit_length(value) > 30) refuse("'{}' is too large", key);
  return static_cast<int>(value.get_si());
}

void check_format(const Json& json) {
  if (!json.contains("format") || json.at("format") != std::string(kParameterFormat)) {
    refuse(R"(not a parameter file: it lacks "format": "{}")", kParameterFormat);
  }
  if (const int version = small(Record(json), "version"); version != 1) {
    refuse("unknown format version {}; this release reads version 1", version);
  }
  for (const auto& item : json.items()) {
    if (std::ranges::count(kKeys, item.key()) == 0) refuse("unknown key {}", excerpt(item.key()));
  }
}

System read_system(const Record& file) {
  System s;
  s.method = parse_method(file.text("method"));
  s.automatic = file.flag("automatic");
  s.modulus = integer(file.at("modulus"), "modulus");
  s.composite = file.flag("composite");
  s.external = parse_polynomial(file.text("external"));
  if (file.has("n") && small(file, "n") != degree(s.external)) refuse("n is not the degree of E");
  s.gamma = integer(file.at("gamma"), "gamma");
  if (file.has("rho")) s.rho = integer(file.at("rho"), "rho");
  if (file.has("rho") && s.rho <= 0) refuse("rho must be positive");
  if (file.has("delta")) s.delta = small(file, "delta");
  if (file.has("digits") || file.has("digit_bits") || file.has("phi_digits")) {
    s.shape = {small(file, "digits"), small(file, "digit_bits"), small(file, "phi_digits")};
  }
  if (file.has("first_base") || file.has("second_base")) {
    s.bases = {polynomial(file.at("first_base"), "first_base"),
               polynomial(file.at("second_base"), "second_base")};
  }
  if (file.has("m")) s.m = polynomial(file.at("m"), "m");
  if (!file.has("basis")) return s;
  for (const Json& row : list(file.at("basis"), "basis"))
    s.basis.push_back(polynomial(row, "basis"));
  return s;
}

}  // namespace

std::string Parameters::to_json() const { return version_1_text(*system_); }

Parameters Parameters::from_json(std::string_view text) {
  const DefaultRounding rounding;  // The parser converts any number that it meets.
  if (text.size() > kMaxFileBytes) refuse("parameters may take at most {} bytes", kMaxFileBytes);
  const Json json = parse_json(decode_text(text));
  check_format(json);
  const Record file(json);
  System read = read_system(file);
  const Parameters parameters(read);
  // The checksum is of the values as they were read, so that nothing derived later can matter.
  if (!file.has("rho")) read.rho = parameters.system().rho;
  if (file.has("checksum") && file.text("checksum") != version_1_checksum(read)) {
    refuse(
        R"(the checksum does not match: the file was edited. If that was meant, remove "checksum")");
  }
  return parameters;
}

void Parameters::save(const std::filesystem::path& file) const {
  const DefaultRounding rounding;  // The standard library grows a path in doubles.
  write_atomically(file, to_json(), !is_named_prime(modulus()));
}

Parameters Parameters::load(const std::filesystem::path& file) {
  const DefaultRounding rounding;
  const std::string bytes = read_file(file, kMaxFileBytes);
  try {
    return from_json(bytes);
  } catch (const Error& error) {
    refuse("{}: {}", file.string(), error.what());
  }
}

}  // namespace pmns
