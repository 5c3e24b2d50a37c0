// Parameters as JSON. docs/format.md describes the file.
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <pmns/error.hpp>
#include <pmns/parameters.hpp>
#include <set>

#include "math/polynomial.hpp"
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
constexpr std::array<std::string_view, 17> kKeys = {
    "format",     "version",    "method", "automatic", "modulus", "composite",
    "n",          "external",   "gamma",  "rho",       "delta",   "digits",
    "digit_bits", "phi_digits", "m",      "basis",     "checksum"};

std::string hex(const mpz_class& x) {
  return (x < 0 ? "\"-0x" : "\"0x") + mpz_class(abs(x)).get_str(16) + "\"";
}

std::string hex(const Polynomial& row) {
  std::vector<std::string> entries;
  for (const mpz_class& x : row) entries.push_back(hex(x));
  return formatted("[{}]", fmt::join(entries, ", "));
}

// Everything before the checksum. Saved checksums depend on every byte of it.
std::string body_of(const System& s) {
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
  if (s.shape.digits != 0) {
    put("digits", s.shape.digits);
    put("digit_bits", s.shape.digit_bits);
    put("phi_digits", s.shape.phi_digits);
  }
  std::vector<std::string> rows;
  for (const Polynomial& row : s.basis) rows.push_back(hex(row));
  if (rows.empty()) {
    put("m", hex(s.m));
  } else {
    put("basis", formatted("[\n    {}\n  ]", fmt::join(rows, ",\n    ")));
  }
  return text;
}

// FNV-1a. It notices an edit that leaves a valid system, and is no defence against a forger.
std::string checksum_of(std::string_view body) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : body) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return formatted("{:016x}", hash);
}

Json parse(std::string_view bytes) {
  if (bytes.size() > kMaxFileBytes) {
    throw Error(formatted("parameters may take at most {} bytes", kMaxFileBytes));
  }
  const std::string text = detail::decode_text(bytes);
  if (text.find('\0') != std::string::npos) throw Error("not valid JSON: it holds a zero byte");
  int values = 0;
  std::set<std::string> keys;
  const auto limit = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > kMaxNesting) throw Error(formatted("nested more than {} deep", kMaxNesting));
    if (++values > kMaxValues) throw Error(formatted("more than {} values", kMaxValues));
    if (event == Json::parse_event_t::key && !keys.insert(value.get<std::string>()).second) {
      throw Error(excerpt(value.get<std::string>()) + " appears twice");
    }
    return true;
  };
  try {
    return Json::parse(text, limit);
  } catch (const Json::parse_error& error) {
    throw Error(error.byte > text.size()
                    ? "not valid JSON: it is empty or truncated"
                    : formatted("not valid JSON: syntax error at byte {}", error.byte));
  } catch (const Json::exception&) {
    throw Error("not valid JSON: a number is out of range");
  }
}

mpz_class integer(const Json& value, std::string_view key) {
  if (value.is_number_integer()) return mpz_class(value.dump(), 10);
  if (value.is_string()) {
    std::string_view digits = value.get_ref<const std::string&>();
    const bool negative = digits.starts_with('-');
    if (negative) digits.remove_prefix(1);
    const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
    if (is_hex) digits.remove_prefix(2);
    const char* allowed = is_hex ? "0123456789abcdefABCDEF" : "0123456789";
    if (digits.size() > kMaxNumberLength) throw Error(excerpt(key) + " is too large");
    if (!digits.empty() && digits.find_first_not_of(allowed) == std::string_view::npos) {
      return mpz_class(std::string(digits), is_hex ? 16 : 10) * (negative ? -1 : 1);
    }
  }
  throw Error(excerpt(key) + " must hold integers, with large ones in quotes, as in \"0x1f\"");
}

const Json& list(const Json& value, std::string_view key) {
  if (!value.is_array() || value.size() > detail::kMaxDegree) {
    throw Error(excerpt(key) + " must be a list of n entries");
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
    if (has("m")) s.m = polynomial(at("m"), "m");
    if (has("basis")) {
      for (const Json& row : list(at("basis"), "basis"))
        s.basis.push_back(polynomial(row, "basis"));
    }
    return s;
  }

  void check_checksum(const System& system) const {
    if (has("checksum") && text("checksum") != checksum_of(body_of(system))) {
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

std::string Parameters::to_json() const {
  const std::string body = body_of(*system_);
  return formatted("{}  \"checksum\": \"{}\"\n}}\n", body, checksum_of(body));
}

Parameters Parameters::from_json(std::string_view text) {
  const Reader reader(text);
  const Parameters parameters(reader.system());
  reader.check_checksum(parameters.system());
  return parameters;
}

void Parameters::save(const std::filesystem::path& file) const {
  detail::write_atomically(file, to_json(), system_->composite);
}

Parameters Parameters::load(const std::filesystem::path& file) {
  const std::string bytes = detail::read_file(file, kMaxFileBytes);
  try {
    return from_json(bytes);
  } catch (const Error& error) {
    throw Error(formatted("{}: {}", file.string(), error.what()));
  }
}

}  // namespace pmns
