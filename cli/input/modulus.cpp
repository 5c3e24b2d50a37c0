#include "cli/input/modulus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <pmns/error.hpp>
#include <pmns/primes.hpp>

#include "cli/file_guard.hpp"
#include "cli/input/key_file.hpp"
#include "cli/input/number.hpp"
#include "cli/input/number_file.hpp"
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

Modulus read_modulus_file(const std::string& file) {
  const std::string& path = file == "-" ? kStandardInput : file;
  guard_input(path);
  const std::string bytes = detail::read_file(path, kLargestFile);
  try {
    return parse_modulus_file(bytes);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", file == "-" ? "standard input" : file, error.what()));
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
  try {
    if (read_modulus_file(argument).value == value) return;
  } catch (const Error&) {
    return;
  }
  throw Error(fmt::format(
      "{0} is a modulus, and also a file that holds a different one; write ./{0} for the file, or "
      "rename it",
      argument));
}

[[noreturn]] void refuse_unknown(const std::string& argument) {
  if (trim(argument).empty()) throw Error("the modulus is empty; give a name, a number or a file");
  if (argument.find_first_of("/.") != argument.npos && !consists_of(argument, "0123456789.eE+-")) {
    throw Error(fmt::format("there is no file {}", argument));
  }
  if (!consists_of(argument.substr(0, 1), "0123456789+-") && !consists_of(argument, kHexDigits)) {
    try {
      named_prime(argument);
    } catch (const Error& nearest) {
      throw Error(
          fmt::format("{} is not a number or a file, and {}", excerpt(argument), nearest.what()));
    }
  }
  throw Error(fmt::format("{} is not a number or a file; write it in decimal, or in hex after 0x",
                          excerpt(argument)));
}

Modulus resolve(const std::string& argument) {
  if (const auto literal = parse_literal(argument)) {
    check_not_shadowed(argument, literal->value);
    return *literal;
  }
  std::error_code failure;
  if (argument == "-" || std::filesystem::exists(argument, failure) ||
      failure == std::errc::permission_denied) {
    return read_modulus_file(argument);
  }
  // A long number pasted from an RFC or from openssl. A short one is more likely a slip.
  if (argument.size() >= 32 && consists_of(argument, std::string(kHexDigits) + " \t\r\n:\\")) {
    return parse_number_file(argument);
  }
  refuse_unknown(argument);
}

}  // namespace

Modulus parse_modulus_file(std::string_view bytes) {
  if (is_der(bytes)) return parse_der(bytes);
  const std::string text = detail::decode_text(bytes);
  if (text.find("-----BEGIN ") != text.npos) return parse_pem(text);
  if (trim(text).starts_with('{')) {
    throw Error("it is JSON, not a modulus; a parameter file goes with --params");
  }
  if (text.starts_with("ssh-rsa ")) {
    throw Error("it is an SSH public key, and PMNS needs the factors that the private key holds");
  }
  return parse_number_file(text);
}

Modulus read_modulus(const std::string& argument, const std::string& factors) {
  Modulus modulus = resolve(argument);
  if (!factors.empty()) modulus.factors = read_factors(factors);
  if (modulus.public_key && modulus.factors.empty()) {
    throw Error(fmt::format(
        "{} holds an RSA public key, and PMNS needs the factors of a composite modulus: it must "
        "find a root of a polynomial modulo it, which without them is as hard as factoring. Give "
        "the private key, or --factors P,Q",
        argument));
  }
  return modulus;
}

std::vector<mpz_class> read_factors(const std::string& list) {
  std::vector<mpz_class> factors;
  try {
    for (const std::string_view item : split(list, ",")) {
      factors.push_back(resolve(std::string(trim(item))).value);
    }
  } catch (const Error& error) {
    throw Error(fmt::format("--factors: {}", error.what()));
  }
  if (factors.empty()) throw Error("--factors is empty; give the primes, separated by commas");
  return factors;
}

}  // namespace pmns::cli
