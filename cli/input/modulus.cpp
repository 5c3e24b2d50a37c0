#include "cli/input/modulus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <pmns/error.hpp>
#include <pmns/primes.hpp>

#include "cli/file_guard.hpp"
#include "cli/input/expression.hpp"
#include "cli/input/key_file.hpp"
#include "cli/input/number.hpp"
#include "cli/input/number_file.hpp"
#include "cli/input/statements.hpp"
#include "cli/input/web_key.hpp"
#include "support/files.hpp"

namespace pmns::cli {
namespace {

constexpr std::size_t kLargestFile = std::size_t{1} << 20;

/// DER opens with a SEQUENCE tag, which is also the character '0'. Unlike text it soon has the tag
/// of an INTEGER or an OBJECT IDENTIFIER, and unlike UTF-16 its second byte is not zero.
bool is_der(std::string_view bytes) {
  return bytes.size() > 2 && bytes[0] == '0' && bytes[1] != '\0' &&
         bytes.substr(0, 16).find_first_of("\x02\x06", 2) != bytes.npos;
}

/// As in {0xc3, 0x9f}, [195, 159] or "\xc3\x9f": eight bytes or more in a row.
bool has_byte_array(std::string_view text) {
  const bool separated = contains(text, ",") || contains(text, "\\x");
  int run = 0;
  for (std::string_view word : split(text, " \t\r\n,\\\"'()[]{};")) {
    if (word == "byte") continue;
    if (word.size() == 3 && word.starts_with('x')) word.remove_prefix(1);
    const auto value = word.size() <= 4 ? parse_integer(word) : std::nullopt;
    const bool byte = value ? *value < 256 : word.size() == 2 && consists_of(word, kHexDigits);
    run = byte ? run + 1 : 0;
    if (run == 8) return separated;
  }
  return false;
}

Modulus parse_text(std::string_view text) {
  for (const char* mark : {"ssh-rsa AAAA", "---- BEGIN SSH2 PUBLIC KEY"}) {
    if (!contains(text, mark)) continue;
    throw Error(fmt::format(
        "it is an OpenSSH public key; convert it with `ssh-keygen {}-e -m PKCS8 -f {}`",
        mark[0] == '-' ? "-i -f FILE > LINE; ssh-keygen " : "", mark[0] == '-' ? "LINE" : "FILE"));
  }
  if (text.starts_with("ssh-") || text.starts_with("ecdsa-sha2-")) {
    throw Error(
        "it is an OpenSSH key, but not for RSA; give a curve's prime by a name such as p256");
  }
  if (const auto open = text.find('{');
      open != text.npos && contains(text.substr(open), "\"kty\"")) {
    return parse_web_key(text.substr(open, text.rfind('}') + 1 - open));
  }
  if (trim(text).starts_with('{') && contains(text, "\"")) {
    throw Error("it is JSON, not a modulus; a parameter file goes with --params");
  }
  try {
    return parse_number_file(text);
  } catch (const Error& error) {
    if (!has_byte_array(text)) throw;
    throw Error(fmt::format(
        "{}. A byte array could be in either order: write its bytes as one hex number, the most "
        "significant first. For 0x bytes in that order, run `grep -o '0x..' FILE | cut -c3- | "
        "paste -sd:`",
        error.what()));
  }
}

Modulus read_modulus_file(const std::string& file, const mpz_class& factored) {
  const std::string& path = file == "-" ? kStandardInput : file;
  guard_input(path);
  const std::string bytes = detail::read_file(path, kLargestFile);
  try {
    return parse_modulus_file(bytes, factored);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", file == "-" ? "standard input" : file, error.what()));
  }
}

std::optional<mpz_class> parse_expression(const std::string& argument) {
  try {
    Scope scope;
    return evaluate(with_plain_signs(argument), scope);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", excerpt(argument), error.what()));
  }
}

std::optional<Modulus> parse_literal(std::string_view text) {
  if (const auto value = parse_integer(text)) return Modulus{.value = *value};
  if (const auto name = standard_name(trim(text))) {
    return Modulus{.value = named_prime(*name), .name = *name};
  }
  return std::nullopt;
}

/// A file called "p256" or "2048" matters only if it holds some other modulus.
void check_not_shadowed(const std::string& argument, const mpz_class& value) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(argument, ignored)) return;
  mpz_class held;
  try {
    held = parse_modulus_file(detail::read_file(argument, kLargestFile)).value;
  } catch (const Error&) {
    return;
  }
  if (held == value) return guard_input(argument);
  throw Error(fmt::format(
      "{0} is a modulus, and also a file that holds a different one; write ./{0} for the file, or "
      "rename it",
      argument));
}

[[noreturn]] void refuse_unknown(const std::string& argument) {
  if (trim(argument).empty()) throw Error("the modulus is empty; give a name, a number or a file");
  if (argument.find_first_of("^*(") != argument.npos && !contains(argument, ".")) {
    throw Error(fmt::format("{} is not an expression or a file; write an expression as in 2^127-1",
                            excerpt(argument)));
  }
  if (argument.find_first_of("/.") != argument.npos && !consists_of(argument, "0123456789.eE+-")) {
    throw Error(fmt::format("there is no file {}", argument));
  }
  if (!consists_of(argument.substr(0, 1), "0123456789+-") && !consists_of(argument, kHexDigits)) {
    try {
      named_prime(argument);
    } catch (const Error& unknown) {
      throw Error(
          fmt::format("{} is not a number or a file; {}", excerpt(argument), unknown.what()));
    }
  }
  throw Error(fmt::format("{} is not a number or a file; write it in decimal, or in hex after 0x",
                          excerpt(argument)));
}

Modulus resolve(const std::string& argument, const mpz_class& factored = 0) {
  if (const auto literal = parse_literal(argument)) {
    check_not_shadowed(argument, literal->value);
    return *literal;
  }
  std::error_code failure;
  if (argument == "-" || std::filesystem::exists(argument, failure) ||
      failure == std::errc::permission_denied) {
    return read_modulus_file(argument, factored);
  }
  if (const auto value = parse_expression(argument)) return {.value = *value};
  // A long number pasted from an RFC or from openssl. A short one is more likely a slip.
  if (argument.size() >= 32 && consists_of(argument, std::string(kHexDigits) + " \t\r\n:\\")) {
    return parse_number_file(argument);
  }
  refuse_unknown(argument);
}

/// P^K stands for K factors, since a power is no prime.
std::vector<mpz_class> factors_in(std::string_view item) {
  const mpz_class value = resolve(std::string(item)).value;
  const auto sides = split(item, "^*");
  const bool power = sides.size() == 2 && (contains(item, "^") || contains(item, "**"));
  const auto base = power ? parse_integer(sides[0]) : std::nullopt;
  const auto count = power ? parse_integer(sides[1]) : std::nullopt;
  if (base && count && *base > 1 && *count > 0 && *count < kMaxExpressionBits) {
    return std::vector(count->get_ui(), *base);
  }
  return {value};
}

}  // namespace

Modulus parse_modulus_file(std::string_view bytes, const mpz_class& factored) {
  if (is_der(bytes)) return parse_der(bytes);
  const std::string text = detail::decode_text(bytes);
  return contains(text, "-----BEGIN ") ? parse_pem(text, factored) : parse_text(text);
}

Modulus read_modulus(const std::string& argument, const std::string& factors) {
  if (factors.empty()) return resolve(argument);
  const std::vector<mpz_class> primes = read_factors(factors);
  const mpz_class product = product_of(primes);
  Modulus modulus = resolve(argument, product);
  if (product != modulus.value) {
    throw Error("the modulus is not the product of --factors; give each as often as it divides");
  }
  modulus.factors = primes;
  return modulus;
}

std::vector<mpz_class> read_factors(const std::string& list) {
  std::vector<mpz_class> factors;
  try {
    std::size_t bits = 0;
    for (const std::string_view item : split(list, ",")) {
      for (const mpz_class& factor : factors_in(trim(item))) {
        bits += mpz_sizeinbase(factor.get_mpz_t(), 2);
        factors.push_back(factor);
      }
      if (bits > kMaxExpressionBits) {
        throw Error(fmt::format("together they pass the limit of {} bits", kMaxExpressionBits));
      }
    }
  } catch (const Error& error) {
    throw Error(fmt::format("--factors: {}", error.what()));
  }
  if (factors.empty()) throw Error("--factors is empty; give the primes, separated by commas");
  return factors;
}

}  // namespace pmns::cli
