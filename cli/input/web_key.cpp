#include "cli/input/web_key.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <pmns/error.hpp>

#include "cli/input/key_file.hpp"
#include "cli/input/number.hpp"

namespace pmns::cli {
namespace {

using Json = nlohmann::json;

constexpr int kMaxNesting = 16;
/// With a callback, the parser's time is quadratic in the length of an array.
constexpr int kMostValues = 10'000;

/// Big-endian bytes in base64url
mpz_class member(const Json& key, const char* name) {
  std::string text =
      key.contains(name) && key[name].is_string() ? key[name].get<std::string>() : "";
  text.erase(text.find_last_not_of('=') + 1);
  if (!consists_of(text, std::string(kWordCharacters) + "-+/") || text.size() % 4 == 1) {
    throw Error("the JWK's " + excerpt(name) + " is missing, or is not base64url");
  }
  std::ranges::replace(text, '-', '+');
  std::ranges::replace(text, '_', '/');
  const std::size_t size = text.size() * 3 / 4;
  text.append((4 - text.size() % 4) % 4, '=');
  std::vector<unsigned char> bytes(text.size());
  EVP_DecodeBlock(bytes.data(), reinterpret_cast<const unsigned char*>(text.data()),
                  static_cast<int>(text.size()));
  mpz_class value;
  mpz_import(value.get_mpz_t(), size, 1, 1, 0, 0, bytes.data());
  return value;
}

}  // namespace

Modulus parse_web_key(std::string_view text) {
  std::size_t moduli = 0;
  int values = 0;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > kMaxNesting) throw Error("the JWK is nested too deeply");
    const bool opens =
        event == Json::parse_event_t::object_start || event == Json::parse_event_t::array_start;
    if ((opens || event == Json::parse_event_t::value) && ++values > kMostValues) {
      throw Error("the JWK has more than " + std::to_string(kMostValues) + " values");
    }
    if (event == Json::parse_event_t::key && value == "n") ++moduli;
    return true;
  };
  const Json json = Json::parse(text, watch, false);
  if (json.is_discarded()) throw Error("the JWK is not valid JSON");
  if (moduli > 1) throw Error("it holds two candidate numbers, in different JWKs; keep only one");

  const Json keys = json.contains("keys") ? json["keys"] : Json::array({json});
  for (const Json& key : keys) {
    if (!key.contains("kty") || key["kty"] != "RSA") continue;
    Modulus modulus{.value = member(key, "n")};
    if (key.contains("p")) modulus.factors = {member(key, "p"), member(key, "q")};
    if (key.contains("oth")) {
      for (const Json& other : key["oth"]) modulus.factors.push_back(member(other, "r"));
    }
    check_key_factors(modulus);
    return modulus;
  }
  throw Error("it is a JWK, but not for RSA; give a curve's prime by a name such as p256");
}

}  // namespace pmns::cli
