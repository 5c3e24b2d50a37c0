#include "cli/input/expression.hpp"

#include <algorithm>
#include <pmns/error.hpp>
#include <pmns/primes.hpp>
#include <utility>

#include "cli/input/number.hpp"
#include "support/format.hpp"
#include "support/integers.hpp"

namespace pmns::cli {
namespace {

using detail::bit_length;
using detail::formatted;

/// RFC 3526 and RFC 7919 take up to 8062 bits of pi and of e.
constexpr int kMaxConstantBits = 16384;
/// Each term of a series errs by under two units, and there are under 2^13 terms.
constexpr int kConstantPoint = kMaxConstantBits + 128;

/// arctan(1/x) * 2^kConstantPoint
mpz_class arccotangent(int x) {
  mpz_class sum = 0;
  mpz_class power = detail::power_of_two(kConstantPoint) / x;
  for (int k = 1; power != 0; k += 2, power /= -x * x) sum += power / k;
  return sum;
}

const mpz_class& scaled_pi() {
  static const mpz_class value = 16 * arccotangent(5) - 4 * arccotangent(239);  // Machin
  return value;
}

const mpz_class& scaled_e() {
  static const mpz_class value = [] {
    mpz_class sum = 0;
    mpz_class term = detail::power_of_two(kConstantPoint);
    for (int k = 1; term != 0; term /= k++) sum += term;
    return sum;
  }();
  return value;
}

/// A function that only makes a big integer of its argument.
struct Conversion {
  std::string_view name;
  int radix = 0;
  bool takes_destination = false;
};

constexpr Conversion kConversions[] = {{"int"},
                                       {"long"},
                                       {"integer"},
                                       {"zz"},
                                       {"bigint"},
                                       {"biginteger"},
                                       {"setstring"},
                                       {"mpz"},
                                       {"mpz_class"},
                                       {"fromhex", 16},
                                       {"mpz_set_str", 0, true},
                                       {"mpz_init_set_str", 0, true},
                                       {"bn_hex2bn", 16, true},
                                       {"bn_dec2bn", 10, true}};

[[noreturn]] void refuse_size() {
  throw Error(
      formatted("a value in the expression passes the limit of {} bits", kMaxExpressionBits));
}

mpz_class power(const mpz_class& base, const mpz_class& exponent) {
  if (exponent < 0) throw Error("the expression has a negative exponent");
  if (exponent == 0) return 1;
  if (abs(base) <= 1) return exponent % 2 == 0 ? mpz_class(abs(base)) : base;
  if (exponent * (bit_length(base) - 1) >= kMaxExpressionBits) refuse_size();
  mpz_class result;
  mpz_pow_ui(result.get_mpz_t(), base.get_mpz_t(), exponent.get_ui());
  return result;
}

mpz_class quotient(const mpz_class& a, const mpz_class& b) {
  if (b == 0) throw Error("the expression divides by zero");
  if (a % b != 0) throw Error("a division in the expression leaves a remainder");
  return a / b;
}

/// Recursive descent. A first pass checks the syntax alone, so that prose is never computed.
class Parser {
 public:
  Parser(std::string_view text, Scope& scope, bool computes)
      : rest_(text), scope_(scope), computes_(computes) {}

  std::optional<mpz_class> run() {
    // Python repeats a string that is multiplied, and JavaScript appends a number that is added.
    const bool only_strings = consists_of(trim(rest_, "( ").substr(0, 1), kQuotes);
    const bool bracketed = only_strings && take("(");
    mpz_class value = only_strings ? from_digits(strings(), 0) : whole();
    if (bracketed && !take(")")) fail();
    if (failed_ || !trim(rest_).empty()) return std::nullopt;
    return value;
  }

 private:
  mpz_class whole() {
    const int outer = std::exchange(bare_operators_, 0);
    mpz_class value = sum();
    if (take("<<")) {
      const mpz_class count = sum();
      if (computes_ && bare_operators_ > 0) {
        throw Error("languages differ on what << binds to; add brackets, as in (1 << 127) - 1");
      }
      value = apply('*', value, apply('^', 2, count));
    }
    bare_operators_ = outer;
    return value;
  }

  mpz_class sum() {
    mpz_class value = product();
    while (const char sign = take_one_of("+-")) value = apply(sign, value, product());
    return value;
  }

  mpz_class product() {
    mpz_class value = factor();
    while (const char sign = take_one_of("*/")) value = apply(sign, value, factor());
    return value;
  }

  mpz_class factor() {
    if (++depth_ > kMaxExpressionDepth) {
      throw Error(formatted("the expression is nested more than {} deep", kMaxExpressionDepth));
    }
    const bool negative = take_one_of("+-") == '-';
    mpz_class value = checked(atom());
    if (take("^") || take("**")) value = apply('^', value, factor());
    --depth_;
    return negative ? mpz_class(-value) : value;
  }

  mpz_class atom() {
    if (const char opening = take_one_of("({")) return closed(whole(), opening == '(' ? ")" : "}");
    if (take("[")) return closed(leading_bits(), "]");
    if (take("floor(")) return closed(leading_bits(), ")");
    if (!take("new(big.Int).")) take("new ");
    std::string_view text = word();
    if (starts_with_digit(text)) return literal(text);
    while (take(".") || take("::")) {
      text = word();
      if (!trim(rest_).starts_with('(')) return fail();
    }
    if (take("(")) return closed(call(lower_case(text)), ")");
    if (const auto known = scope_.values.find(text); known != scope_.values.end()) {
      return known->second;
    }
    return standard_name(text) ? named_prime(*standard_name(text)) : fail();
  }

  /// The integer part of 2^k pi or 2^k e.
  mpz_class leading_bits() {
    if (!take("2") || !(take("^") || take("**"))) return fail();
    const mpz_class bits = literal(word());
    take("*");
    const std::string_view name = word();
    if (name != "pi" && name != "e") return fail();
    if (!computes_) return 0;
    if (bits > kMaxConstantBits) {
      throw Error(
          formatted("the expression takes more than {} bits of {}", kMaxConstantBits, name));
    }
    return (name == "e" ? scaled_e() : scaled_pi()) >> (kConstantPoint - bits.get_ui());
  }

  mpz_class call(std::string_view name) {
    const auto* conversion = std::ranges::find(kConversions, name, &Conversion::name);
    if (conversion == std::end(kConversions)) return fail();
    if (conversion->takes_destination) {
      take("&");
      if (word().empty() || !take(",")) return fail();
    }
    if (!at_quote()) return conversion->radix == 0 ? whole() : fail();
    const std::string digits = strings();
    const mpz_class radix = take(",") ? literal(word()) : conversion->radix;
    take(",");
    return radix == 1 || radix > 36 ? fail()
                                    : from_digits(digits, static_cast<int>(radix.get_si()));
  }

  /// The content of strings that stand side by side or are joined by +.
  std::string strings() {
    std::string content;
    do {
      const char quote = take_one_of(kQuotes);
      const auto end = rest_.find(quote);
      if (quote == 0 || end == rest_.npos) {
        fail();
        break;
      }
      content += rest_.substr(0, end);
      rest_.remove_prefix(end + 1);
    } while (take("+") || at_quote());
    return content;
  }

  /// With radix 0, a letter or 0x means hex.
  mpz_class from_digits(std::string_view text, int radix) {
    text = trim(text);
    if ((radix == 0 || radix == 16) && remove_hex_prefix(text)) radix = 16;
    // Spaces show groups, and groups with no letter could be in either base.
    if (radix == 0 && text.find_first_of("abcdefABCDEF") != text.npos) radix = 16;
    if (radix == 0 && !consists_of(text, kDecimalDigits)) return fail();
    mpz_class value;
    const bool read = !text.starts_with('-') && text.find('\0') == text.npos &&
                      value.set_str(std::string(text), radix == 0 ? 10 : radix) == 0;
    return read ? value : fail();
  }

  /// Allows 1_000, and the suffixes of C, Python 2 and JavaScript.
  mpz_class literal(std::string_view text) {
    std::string digits(text.substr(0, text.find_last_not_of("uUlLn") + 1));
    std::erase(digits, '_');
    const auto value = parse_integer(digits);
    return value ? *value : fail();
  }

  mpz_class apply(char sign, const mpz_class& a, const mpz_class& b) {
    ++bare_operators_;
    if (!computes_) return 0;
    if (++scope_.operations > kMaxOperations) {
      throw Error(formatted("there are more than {} operations to compute", kMaxOperations));
    }
    if (sign == '^') return checked(power(a, b));
    if (sign == '/') return quotient(a, b);
    if (sign == '*') return checked(a * b);
    return sign == '+' ? checked(a + b) : checked(a - b);
  }

  [[nodiscard]] mpz_class checked(const mpz_class& x) const {
    if (computes_ && bit_length(x) > kMaxExpressionBits) refuse_size();
    return x;
  }

  mpz_class closed(const mpz_class& value, std::string_view bracket) {
    return take(bracket) ? value : fail();
  }

  std::string_view word() {
    rest_ = trim(rest_);
    const std::string_view text = rest_.substr(0, rest_.find_first_not_of(kWordCharacters));
    rest_.remove_prefix(text.size());
    return text;
  }

  bool at_quote() {
    rest_ = trim(rest_);
    return consists_of(rest_.substr(0, 1), kQuotes);
  }

  bool take(std::string_view token) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  char take_one_of(std::string_view signs) {
    for (const char sign : signs) {
      if (take({&sign, 1})) return sign;
    }
    return 0;
  }

  mpz_class fail() {
    failed_ = true;
    rest_ = {};
    return 0;
  }

  std::string_view rest_;
  Scope& scope_;
  bool computes_;
  bool failed_ = false;
  int depth_ = 0;
  int bare_operators_ = 0;  ///< Within the innermost brackets
};

}  // namespace

std::optional<mpz_class> evaluate(std::string_view text, Scope& scope) {
  if (!Parser(text, scope, false).run()) return std::nullopt;
  return Parser(text, scope, true).run();
}

}  // namespace pmns::cli
