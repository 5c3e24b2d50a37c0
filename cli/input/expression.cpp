// Arithmetic such as 2^4423 - 1, and the ways in which source code spells a large number.
#include <pmns/primes.hpp>

#include "cli/input/reader.hpp"

namespace pmns::cli {
namespace {

constexpr int kMaxDepth = 32;
/// RFC 3526 and RFC 7919 take up to 8062 bits of pi and of e.
constexpr int kMaxConstantBits = 16384;

/// The integer part of 2^bits e or 2^bits pi, by Euler's series. Each term errs by under two units.
mpz_class leading_bits(bool of_e, int bits) {
  mpz_class sum = 0;
  mpz_class term = power_of_two(bits + 128 + (of_e ? 0 : 1));
  for (int k = 1; term != 0; ++k) {
    sum += term;
    term = of_e ? mpz_class(term / k) : mpz_class(term * k / (2 * k + 1));
  }
  return sum >> 128;
}

/// Recursive descent. A fault in the arithmetic counts only if the syntax holds.
class Parser {
 public:
  Parser(std::string_view text, Scope& scope) : rest_(text), scope_(scope) {}

  std::optional<mpz_class> run() {
    static const Pattern only_strings = "^\\(? *[\"'`]";  // Python repeats one that is multiplied.
    const bool bracketed = only_strings(rest_) && take("(");
    mpz_class value = only_strings(rest_) ? from_strings(0, false) : whole();
    if ((bracketed && !take(")")) || failed_ || !trim(rest_).empty()) return std::nullopt;
    if (!fault_.empty()) throw Error(fault_);
    return value;
  }

 private:
  mpz_class whole() {
    const int outer = std::exchange(bare_operators_, 0);
    mpz_class value = sum();
    if (take("<<")) {
      const mpz_class bits = sum();
      if (bare_operators_ > 0)
        fault("languages differ on what << binds to; add brackets, as in (1 << 127) - 1");
      value = apply('*', value, apply('^', 2, bits));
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
    if (++depth_ > kMaxDepth) refuse("it is nested more than {} deep", kMaxDepth);
    const bool negative = take_one_of("+-") == '-';
    mpz_class value = atom();
    if (const char sign = rest_.starts_with(' ') ? '\0' : take_one_of("#!"))
      value = apply(sign, value, 0);
    if (take("^") || take("**")) value = apply('^', value, factor());
    --depth_;
    return negative ? mpz_class(-value) : value;
  }

  mpz_class atom() {
    static const Pattern integer =
        "^ *(0xH+([_']H+)*|[0-9]+([_'][0-9]+)*)(_?[ui](32|64|128)|ul?l?|ll|l|n)?";
    static const Pattern suffix = "(_?[ui](32|64|128)|[uln]+)$";
    static const Pattern name =
        "^ *(new +|new\\(big\\.Int\\)\\.|&)?([a-z_]\\w*(\\.|::))*[a-z_]\\w*(\\()?";
    static const Pattern constant =
        "^ *(\\[|floor\\() *2 *(\\^|\\*\\*) *[0-9]{1,9} *\\*? *(pi|e) *[])]";
    static const Pattern mersenne = "^m_?[0-9]+$";
    if (const char opening = take_one_of("({")) return closed(whole(), opening == '(' ? ")" : "}");
    if (const auto text = take(constant)) {
      const int bits = std::stoi(
          std::string(text->substr(text->find_first_of(kDecimalDigits, text->find('2') + 1))));
      if (bits > kMaxConstantBits)
        fault(formatted("it takes more than {} bits of pi or e", kMaxConstantBits));
      count(kMaxOperations / 50);
      return fault_.empty() ? leading_bits(!contains(lower_case(*text), "pi"), bits) : 0;
    }
    if (const auto text = take(integer)) {
      std::string digits = suffix.erased(*text);
      std::erase_if(digits, [](char c) { return c == '_' || c == '\''; });
      // A lone small l may be a misread 1.
      const bool misread = text->ends_with('l') && text->size() == suffix.erased(*text).size() + 1;
      return misread ? fail() : checked(parse_integer(digits).value());
    }
    const std::string_view word = take(name).value_or("");
    if (word.ends_with('(')) return closed(call(word), ")");
    if (const auto known = scope_.values.find(word); known != scope_.values.end())
      return known->second;
    if (mersenne(word)) return apply('^', 2, *parse_integer(trim(word, "mM_"))) - 1;
    return standard_name(word) ? named_prime(*standard_name(word)) : fail();
  }

  /// pow, or a function that only makes a big integer of its argument.
  mpz_class call(std::string_view name) {
    static const Pattern power = "^(\\w+\\.)?pow(er)?\\($";
    static const Pattern converts =
        "\\b(int|long|integer|zz|big_?(int|integer|uint)|mpz(_class)?)\\($";
    static const Pattern parses =
        "(set_?str(ing)?|from_?(hex|str)(_radix)?|(hex|dec)2bn|decode)\\($";
    static const Pattern destination = "^ *&?[a-z_]\\w* *,";
    static const Pattern string = "^ *[\"'`]";
    if (power(name)) {
      const mpz_class base = closed(whole(), ",");
      return apply('^', base, whole());
    }
    if (parses(name)) take(destination);
    if (!string(rest_)) return converts(name) ? whole() : fail();
    return converts(name) || parses(name) ? from_strings(radix_in(name), true) : fail();
  }

  /// Strings that stand side by side or are joined by +. With no radix, a letter or 0x means hex.
  mpz_class from_strings(int radix, bool is_argument) {
    static const Pattern string = "^(\\+ *|\\.join\\()?(\"[^\"]*\"|'[^']*'|`[^`]*`)";
    static const Pattern tidied =
        "^(\\.replace\\(.(.|\\\\n)., *(''|\"\")\\)|\\.strip\\(\\)|\\.split\\(\\)\\))+";
    static const Pattern given = "^ *, *([2-9]|[12][0-9]|3[0-6]|0)\\b *,?";
    std::string digits;
    for (; const auto text = take(string); count(1))
      digits += trim(text->substr(text->find_first_of("\"'`")), "\"'`");
    take(tidied);
    if (const auto text = is_argument ? take(given) : std::nullopt)
      radix = std::stoi(std::string(trim(*text, ", ")));
    if (radix == 0 && digits.find_first_of("abcdefABCDEF") != digits.npos) radix = 16;
    if (radix != 0) std::erase(digits, ' ');  // Groups with no letter could be in either base.
    const auto value = parse_integer(digits, radix);
    return value && *value >= 0 ? checked(*value) : fail();
  }

  mpz_class apply(char sign, const mpz_class& a, const mpz_class& b) {
    ++bare_operators_;
    count(1);
    if (sign == '/' && (b == 0 || a % b != 0))
      fault(b == 0 ? "it divides by zero" : "a division leaves a remainder");
    if ((sign == '^' && b < 0) || (contains("#!", {&sign, 1}) && a < 0))
      fault("it has a negative exponent, factorial or primorial");
    // Each of these is surely too large, and what is left is quick to compute.
    const bool huge = sign == '^' ? b * (bit_length(a) - 1) >= kMaxExpressionBits
                                  : a > (sign == '!' ? 6000 : 46000);
    if (huge && contains("^#!", {&sign, 1})) checked(power_of_two(kMaxExpressionBits));
    if (failed_ || !fault_.empty()) return 1;
    mpz_class result = sign == '+'   ? a + b
                       : sign == '-' ? a - b
                       : sign == '*' ? a * b
                       : sign == '/' ? mpz_class(a / b)
                                     : a;
    if (sign == '^')
      mpz_pow_ui(result.get_mpz_t(), a.get_mpz_t(),
                 abs(a) > 1 || b < 2 ? b.get_ui() : 2 + b.get_ui() % 2);
    return checked(sign == '#' ? primorial(a) : sign == '!' ? factorial(a) : result);
  }

  mpz_class checked(const mpz_class& x) {
    if (bit_length(x) > kMaxExpressionBits)
      fault(formatted("a value in it passes the limit of {} bits", kMaxExpressionBits));
    return x;
  }
  mpz_class closed(const mpz_class& value, std::string_view end) {
    return take(end) ? value : fail();
  }

  std::optional<std::string_view> take(const Pattern& pattern) {
    const auto text = pattern.find(rest_ = trim(rest_));
    if (text) rest_.remove_prefix(text->size());
    return text;
  }
  bool take(const char* token) { return take(std::string_view(token)); }
  bool take(std::string_view token) {
    if (!(rest_ = trim(rest_)).starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }
  char take_one_of(std::string_view signs) {
    const auto* sign =
        std::ranges::find_if(signs, [&](char c) { return take(std::string_view(&c, 1)); });
    return sign == signs.end() ? '\0' : *sign;
  }
  void count(int operations) {
    scope_.operations += operations;
    if (scope_.operations > kMaxOperations) throw Error("there are more than 2000 operations");
  }
  void fault(const std::string& cause) { fault_ = fault_.empty() ? cause : fault_; }
  mpz_class fail() {
    failed_ = true;
    rest_ = {};
    return 0;
  }

  std::string_view rest_;
  Scope& scope_;
  bool failed_ = false;
  std::string fault_;
  int depth_ = 0;
  int bare_operators_ = 0;  ///< Within the innermost brackets
};

}  // namespace

std::optional<mpz_class> evaluate(std::string_view text, Scope& scope) {
  return Parser(with_plain_signs(text), scope).run();
}

std::optional<std::string> standard_name(std::string_view text) {
  std::string wanted = lower_case(text);
  std::erase(wanted, '_');
  for (const std::string& name : prime_names()) {
    if (lower_case(name) == wanted) return name;
  }
  return std::nullopt;
}

}  // namespace pmns::cli
