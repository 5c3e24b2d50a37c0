#include <pmns/primes.hpp>

#include "cli/file_guard.hpp"
#include "cli/input/reader.hpp"
#include "support/files.hpp"

namespace pmns::cli {
namespace {

constexpr std::size_t kLargestFile = std::size_t{1} << 20;

Modulus read_modulus_file(const std::string& file, const mpz_class& factored) {
  const std::string& path = file == "-" ? kStandardInput : file;
  guard_input(path);
  const std::string bytes = read_file(path, kLargestFile);
  try {
    return parse_modulus_file(bytes, factored);
  } catch (const Error& error) {
    refuse("{}: {}", file == "-" ? "standard input" : file, error.what());
  }
}

/// A file called "p256" or "2048" matters only if it holds some other modulus.
Modulus unless_shadowed(const std::string& argument, const Modulus& modulus) {
  std::error_code ignored;
  try {
    if (!std::filesystem::is_regular_file(argument, ignored) ||
        read_modulus_file(argument, 0).value == modulus.value)
      return modulus;
  } catch (const Error&) {
    return modulus;
  }
  refuse("{0} is also a file that holds another modulus; write ./{0}", argument);
}

Modulus resolve(const std::string& argument, const mpz_class& factored = 0) {
  static const Pattern pasted = "^[0-9a-f:\\[:space:]]{32,}$";  // A short one is a slip.
  static const Pattern formula = "^[^.]*[*(^][^.]*$";
  static const Pattern path = "/|[a-df-z].*\\.|\\..*[a-df-z]";
  static const Pattern name = "^[^-+0-9].*[g-z]|^[g-z]";
  if (const auto value = parse_integer(argument)) return unless_shadowed(argument, {*value});
  if (const auto known = standard_name(trim(argument)))
    return unless_shadowed(argument, {named_prime(*known), {}, *known});
  std::error_code failure;
  if (argument == "-" || std::filesystem::exists(argument, failure) ||
      failure == std::errc::permission_denied) {
    return read_modulus_file(argument, factored);
  }
  try {
    Scope scope;
    if (const auto value = evaluate(argument, scope)) return {*value};
    if (pasted(argument)) return parse_statements(argument);
    if (name(argument) && !formula(argument) && !path(argument)) named_prime(argument);
  } catch (const Error& error) {
    const bool word = name(argument) && !formula(argument);
    throw Error(excerpt(argument) + (word ? " is not a number or a file: " : ": ") + error.what());
  }
  if (trim(argument).empty()) throw Error("the modulus is empty; give a name, a number or a file");
  if (path(argument) && !formula(argument)) throw Error("there is no file " + argument);
  throw Error(excerpt(argument) + " is not a number, an expression or a file; write hex after 0x");
}

}  // namespace

Modulus parse_modulus_file(std::string_view bytes, const mpz_class& factored) try {
  if (const auto key = parse_der(bytes)) return *key;
  const std::string text = with_plain_signs(decode_text(bytes));
  if (trim(text).empty()) throw Error("it is empty");
  if (contains(text, "\"pmns-parameters\""))
    throw Error("it is a parameter file, which goes with --params");
  if (const auto key = parse_keys(text, factored)) return *key;
  Modulus modulus = parse_statements(text);
  // A key in hex is one number too: a SEQUENCE, whose header gives the length of the rest.
  std::string der(mpz_sizeinbase(modulus.value.get_mpz_t(), 256), '\0');
  mpz_export(der.data(), nullptr, 1, 1, 0, 0, modulus.value.get_mpz_t());
  const auto byte = [&](std::size_t i) {
    return i < der.size() ? std::size_t{static_cast<unsigned char>(der[i])} : 0;
  };
  const std::size_t size = byte(1) == 0x82   ? 4 + 256 * byte(2) + byte(3)
                           : byte(1) == 0x81 ? 3 + byte(2)
                                             : 2 + byte(1);
  return der.size() > 32 && der.size() == size ? parse_der(der).value_or(modulus) : modulus;
} catch (const Error& error) {
  static const Pattern byte_array = "((0xH{1,2}|\\b[0-9]{1,3}),\\s*|\\\\xHH){7}";
  if (!byte_array(bytes)) throw;
  refuse(
      "{}. A byte array could be in either order: write its bytes as one hex number, the "
      "most significant first. For 0x bytes in that order, run `grep -o '0x..' FILE | "
      "cut -c3- | paste -sd:`",
      error.what());
}

Modulus read_modulus(const std::string& argument, const std::string& factors) {
  if (factors.empty()) return resolve(argument);
  Modulus modulus{1, read_factors(factors)};
  for (const mpz_class& factor : modulus.factors) modulus.value *= factor;
  const Modulus given = resolve(argument, modulus.value);
  if (given.value == modulus.value) return {given.value, modulus.factors, given.name};
  throw Error("the modulus is not the product of --factors; give each as often as it divides");
}

std::vector<mpz_class> read_factors(const std::string& list) try {
  static const Pattern power = "^(0xH+|[0-9]+) *(\\^|\\*\\*) *[1-9][0-9]{0,4}$";
  std::vector<mpz_class> factors;
  int bits = 0;
  for (const std::string_view item : split(list, ",")) {
    const mpz_class value = resolve(std::string(trim(item))).value;
    const auto sides = split(item, "^*");
    const bool repeats = power(trim(item)) && value > 1;
    factors.insert(factors.end(), repeats ? parse_integer(sides[1])->get_ui() : 1,
                   repeats ? *parse_integer(sides[0]) : value);
    if ((bits += bit_length(value) + 1) > kMaxExpressionBits)
      refuse("together they pass the limit of {} bits", kMaxExpressionBits);
  }
  if (factors.empty()) throw Error("it is empty; give the primes, separated by commas");
  return factors;
} catch (const Error& error) {
  refuse("--factors: {}", error.what());
}

}  // namespace pmns::cli
