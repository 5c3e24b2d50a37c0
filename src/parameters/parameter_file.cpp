// Parameters as JSON. docs/format.md describes the file.
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <pmns/error.hpp>
#include <pmns/parameters.hpp>
#include <set>

#include "math/polynomial.hpp"
#include "parameters/checksum.hpp"
#include "parameters/named_primes.hpp"
#include "parameters/registry.hpp"
#include "simd/rounding.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "support/integers.hpp"
#include "support/text.hpp"

namespace pmns {

using detail::formatted;

namespace {

using Json = nlohmann::json;
using detail::excerpt;

constexpr int kVersion = 1;
constexpr std::string_view kFormat = "pmns-parameters";
constexpr std::size_t kMaxFileBytes = std::size_t{16} << 20;
constexpr int kMaxNesting = 3;
constexpr int kMaxValues = (detail::kMaxDegree + 2) * (detail::kMaxDegree + 2);
constexpr std::size_t kMaxNumberLength = 5000;  // a modulus of kMaxModulusBits in decimal
constexpr std::array<std::string_view, 19> kKeys = {
    "format",   "version", "method",   "automatic",  "modulus",    "composite",  "n",
    "external", "gamma",   "rho",      "delta",      "digits",     "digit_bits", "phi_digits",
    "m",        "basis",   "checksum", "first_base", "second_base"};

std::string hex(const mpz_class& x) {
  return (x < 0 ? "\"-0x" : "\"0x") + mpz_class(abs(x)).get_str(16) + "\"";
}

std::string hex(const Polynomial& row) {
  std::vector<std::string> entries;
  for (const mpz_class& x : row) entries.push_back(hex(x));
  return formatted("[{}]", fmt::join(entries, ", "));
}

std::string text_of(const System& s) {
  std::string text = "{\n";
  const auto put = [&](std::string_view key, const auto& value) {
    text += formatted("  \"{}\": {},\n", key, value);
  };
  put("format", formatted("\"{}\"", kFormat));
  put("version", kVersion);
  put("method", formatted("\"{}\"", to_string(s.method)));
  put("automatic", s.automatic);
  put("modulus", hex(s.modulus));
  put("composite", s.composite);
  put("n", detail::degree(s.external));
  put("external", formatted("\"{}\"", detail::to_string(s.external)));
  put("gamma", hex(s.gamma));
  put("rho", hex(s.rho));
  put("delta", s.delta);
  const detail::PmnsMethod& method = detail::pmns_method(s.method);
  if (method.shaped) {
    put("digits", s.shape.digits);
    put("digit_bits", s.shape.digit_bits);
    put("phi_digits", s.shape.phi_digits);
  }
  if (method.check_bases != nullptr) {
    put("first_base", hex(s.bases[0]));
    put("second_base", hex(s.bases[1]));
  }
  std::vector<std::string> rows;
  rows.reserve(s.basis.size());
  for (const Polynomial& row : s.basis) rows.push_back(hex(row));
  if (method.zeros == detail::Zeros::rotations) {
    put("m", hex(s.m));
  } else {
    put("basis", formatted("[\n    {}\n  ]", fmt::join(rows, ",\n    ")));
  }
  return text + formatted("  \"checksum\": \"{}\"\n}}\n", detail::version_1_checksum(s));
}

[[noreturn]] void ask_for_quotes(std::string_view key) {
  throw Error(formatted(R"({} holds a large or hex number, which must be in quotes, as in "0x1f")",
                        key.empty() ? "the file" : excerpt(key)));
}

Json parse(std::string_view bytes) {
  if (bytes.size() > kMaxFileBytes) {
    throw Error(formatted("parameters may take at most {} bytes", kMaxFileBytes));
  }
  const std::string text = detail::decode_text(bytes);
  int values = 0;
  std::set<std::string> keys;
  std::string key;
  const auto limit = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > kMaxNesting) throw Error(formatted("nested more than {} deep", kMaxNesting));
    if (++values > kMaxValues) throw Error(formatted("more than {} values", kMaxValues));
    if (event == Json::parse_event_t::key) {
      key = value.get<std::string>();
      if (!keys.insert(key).second) throw Error(excerpt(key) + " appears twice");
    }
    return true;
  };
  try {
    return Json::parse(text, limit);
  } catch (const Json::parse_error& error) {
    // The byte counts from 1, and JSON takes the 0 of 0x for a whole number.
    if (error.byte >= 2 && detail::lower_case(text.substr(error.byte - 2, 2)) == "0x") {
      ask_for_quotes(key);
    }
    throw Error(error.byte > text.size()
                    ? "not valid JSON: it is empty or truncated"
                    : formatted("not valid JSON: syntax error at byte {}", error.byte));
  } catch (const Json::out_of_range&) {
    ask_for_quotes(key);
  }
}

mpz_class integer(const Json& value, std::string_view key) {
  if (value.is_number_integer()) return mpz_class(value.dump(), 10);
  if (value.is_string()) {
    const auto& text = value.get_ref<const std::string&>();
    if (text.size() > kMaxNumberLength) throw Error(excerpt(key) + " is too large");
    if (const auto number = detail::parse_integer(text)) return *number;
    throw Error(formatted("{} must hold integers, in decimal or in hex after 0x, not {}",
                          excerpt(key), excerpt(text)));
  }
  if (!value.is_number()) throw Error(excerpt(key) + " must hold integers");
  // The parser has rounded an integer that does not fit 64 bits.
  if (std::abs(value.get<double>()) >= 0x1p63) ask_for_quotes(key);
  throw Error(formatted("{} must hold integers, written with no point or exponent, not {}",
                        excerpt(key), value.dump()));
}

const Json& list(const Json& value, std::string_view key) {
  if (!value.is_array() || value.size() > detail::kMaxDegree) {
    throw Error(excerpt(key) +
                formatted(" must be a list of at most {} entries", detail::kMaxDegree));
  }
  return value;
}

Polynomial polynomial(const Json& value, std::string_view key) {
  Polynomial row;
  for (const Json& entry : list(value, key)) row.push_back(integer(entry, key));
  return row;
}

class Reader {
 public:
  explicit Reader(std::string_view bytes) : json_(parse(bytes)) {
    if (!json_.is_object() || !has("format") || at("format") != std::string(kFormat)) {
      throw Error(formatted(R"(not a parameter file: it lacks "format": "{}")", kFormat));
    }
    if (small("version") != kVersion) {
      throw Error(formatted("unknown format version {}; this release reads version {}",
                            small("version"), kVersion));
    }
    for (const auto& item : json_.items()) {
      if (std::ranges::find(kKeys, item.key()) == kKeys.end()) {
        throw Error("unknown key " + excerpt(item.key()));
      }
    }
  }

  [[nodiscard]] System system() const {
    System s;
    s.method = parse_method(text("method"));
    s.automatic = flag("automatic");
    s.modulus = integer(at("modulus"), "modulus");
    s.composite = flag("composite");
    s.external = detail::parse_polynomial(text("external"));
    if (has("n") && small("n") != detail::degree(s.external))
      throw Error("n is not the degree of E");
    s.gamma = integer(at("gamma"), "gamma");
    if (has("rho")) s.rho = integer(at("rho"), "rho");
    if (has("rho") && s.rho <= 0) throw Error("rho must be positive");
    if (has("delta")) s.delta = small("delta");
    if (has("digits") || has("digit_bits") || has("phi_digits")) {
      s.shape = {small("digits"), small("digit_bits"), small("phi_digits")};
    }
    if (has("first_base") || has("second_base")) {
      s.bases = {polynomial(at("first_base"), "first_base"),
                 polynomial(at("second_base"), "second_base")};
    }
    if (has("m")) s.m = polynomial(at("m"), "m");
    if (has("basis")) {
      for (const Json& row : list(at("basis"), "basis"))
        s.basis.push_back(polynomial(row, "basis"));
    }
    return s;
  }

  /// Of the values as they were read, so that nothing that a later release derives can matter.
  void check_checksum(System read, const mpz_class& derived_rho) const {
    if (!has("rho")) read.rho = derived_rho;
    if (has("checksum") && text("checksum") != detail::version_1_checksum(read)) {
      throw Error(
          "the checksum does not match: the file was edited. If that was meant, remove "
          "\"checksum\"");
    }
  }

 private:
  [[nodiscard]] bool has(const char* key) const { return json_.contains(key); }

  [[nodiscard]] const Json& at(const char* key) const {
    if (!has(key)) throw Error(excerpt(key) + " is missing");
    return json_.at(key);
  }

  [[nodiscard]] int small(const char* key) const {
    const mpz_class value = integer(at(key), key);
    if (detail::bit_length(value) > 30) throw Error(excerpt(key) + " is too large");
    return static_cast<int>(value.get_si());
  }

  [[nodiscard]] std::string text(const char* key) const {
    if (!at(key).is_string()) throw Error(excerpt(key) + " must be text");
    return at(key).get<std::string>();
  }

  [[nodiscard]] bool flag(const char* key) const {
    if (has(key) && !at(key).is_boolean()) throw Error(excerpt(key) + " must be true or false");
    return has(key) && at(key).get<bool>();
  }

  Json json_;
};

}  // namespace

std::string Parameters::to_json() const { return text_of(*system_); }

Parameters Parameters::from_json(std::string_view text) {
  const detail::DefaultRounding rounding;  // The parser converts any number that it meets.
  const Reader reader(text);
  const System read = reader.system();
  const Parameters parameters(read);
  reader.check_checksum(read, parameters.system().rho);
  return parameters;
}

void Parameters::save(const std::filesystem::path& file) const {
  const detail::DefaultRounding rounding;  // The standard library grows a path in doubles.
  detail::write_atomically(file, to_json(), !detail::is_named_prime(modulus()));
}

Parameters Parameters::load(const std::filesystem::path& file) {
  const detail::DefaultRounding rounding;
  const std::string bytes = detail::read_file(file, kMaxFileBytes);
  try {
    return from_json(bytes);
  } catch (const Error& error) {
    throw Error(formatted("{}: {}", file.string(), error.what()));
  }
}

}  // namespace pmns
