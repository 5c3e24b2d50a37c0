#include "cli/input/number_entries.hpp"

#include <algorithm>
#include <optional>
#include <pmns/error.hpp>
#include <pmns/primes.hpp>
#include <utility>

#include "cli/input/expression.hpp"
#include "cli/input/key_file.hpp"
#include "cli/input/layout.hpp"
#include "cli/input/number.hpp"
#include "cli/input/statements.hpp"
#include "support/format.hpp"
#include "support/integers.hpp"

namespace pmns::cli {
namespace {

using detail::formatted;

/// A key has a few thousand groups of digits at most. These caps bound the time and the memory.
constexpr std::size_t kMostDigits = 100'000;
constexpr std::size_t kMostNumbers = 10'000;
constexpr std::size_t kLongestLabel = 1000;

std::string_view without_punctuation(std::string_view text) {
  return text.substr(0, text.find_last_not_of(".,;") + 1);
}

/// Drops what may stand round a number: openssl's "(0x10001)", quotes and closing punctuation.
std::string_view bare_value(std::string_view text) {
  const auto remark = text.rfind(" (0x");
  if (remark != text.npos && text.ends_with(')') &&
      parse_integer(text.substr(remark + 2, text.size() - remark - 3))) {
    text = text.substr(0, remark);
  }
  return trim(without_punctuation(text), " \t\"'`");
}

bool ends_with_one_of(std::string_view text, std::string_view characters) {
  return !text.empty() && characters.find(text.back()) != characters.npos;
}

bool is_call(std::string_view text) {
  if (text.starts_with("new ")) text.remove_prefix(4);
  return !text.starts_with('(') && text.find('(') < text.find(' ');
}

bool ends_in_operator(std::string_view name) {
  const bool compares = std::ranges::count(name, '<') != std::ranges::count(name, '>');
  return ends_with_one_of(name, compares ? "+-*/!<>" : "+-*/!") || contains(name, "%");
}

std::ptrdiff_t open_brackets(std::string_view text) {
  const auto count = [&](char c) { return std::ranges::count(text, c); };
  return count('(') + count('{') + count('[') - count(')') - count('}') - count(']');
}

/// Whether a line goes on with the value before it. Before words, - and * are more often bullets.
bool continues(std::string_view line, bool after_formula) {
  if (line.starts_with('.')) return is_call(line);  // As in .subtract(ONE)
  const std::string_view operand =
      trim(line.substr(line.starts_with("<<") || line.starts_with("**") ? 2 : 1));
  if (!consists_of(line.substr(0, 1), "+-*/^<") || consists_of(operand.substr(0, 1), "+-*/"))
    return false;
  if (line.starts_with('+') || (after_formula && !line.starts_with('<'))) return true;
  return starts_with_digit(operand) && count_words(operand) == 0 && !line.starts_with('-');
}

/// A line of OpenSSH's moduli file: time, type, tests, tries, size, generator and modulus.
std::optional<mpz_class> ssh_modulus(const Statement& statement) {
  const auto fields = split(statement.text, " \t");
  if (fields.size() != 7 || fields[0].size() != 14 || fields[1].size() != 1 ||
      !consists_of(fields[6], kHexDigits) ||
      !std::all_of(fields.begin(), fields.begin() + 5,
                   [](std::string_view field) { return consists_of(field, kDecimalDigits); })) {
    return std::nullopt;
  }
  mpz_class value(std::string(fields[6]), 16);
  const mpz_class size = parse_integer(fields[4]).value();  // OpenSSH writes one bit less.
  if (detail::bit_length(value) != size + 1 && detail::bit_length(value) != size) {
    refuse_line(statement.line, formatted("the modulus has {} bits, but its size is given as {}",
                                          detail::bit_length(value), excerpt(fields[4])));
  }
  return value;
}

class Scanner {
 public:
  explicit Scanner(std::string_view text) : statements_(find_statements(text)) {}

  Entries run() {
    for (; at_ < statements_.size(); ++at_) read(statements_[at_]);
    close_block();
    return std::move(entries_);
  }

 private:
  void read(const Statement& statement) {
    std::string_view value = statement.text;
    if (value.starts_with('=') && value.ends_with('=')) return close_block();  // A heading
    if (const auto modulus = ssh_modulus(statement)) {
      close_block();
      return add_number(*modulus, {}, statement.line);
    }
    const bool labelled = !is_colon_hex(value) && take_label(value, statement.line);
    if (value.ends_with("..") &&
        (!cut(bare_value(value)).empty() || (value == "..." && !block_.empty()))) {
      refuse_line(statement.line, "the number is cut short: it ends in dots");
    }
    if (bare_value(value).empty() || value == "\\") return;

    if (read_continued(value, statement.line)) return;
    const bool variable =
        labelled && label_.assigns && scope_.values.contains(without_punctuation(value));
    if (auto pieces = cut(bare_value(value)); !pieces.empty() && !variable) {
      if (value.ends_with(',')) pieces.back().listed = true;
      // What follows "g = 2" is no part of g.
      const bool complete = labelled && label_.names_companion() && value.size() < 8;
      add_pieces(std::move(pieces), bare_value(value).back(), statement);
      if (complete && !continues_) close_block();
    } else if (!read_expression(value, statement.line)) {
      pass_over(value, statement.line);
    }
  }

  /// Starts a block if the text has a label, and leaves the value.
  bool take_label(std::string_view& text, int line) {
    auto end = find_equals(text);
    const auto colon = text.find(':');
    // In "p: 23 g = 5", the label is not all that stands before the equals sign.
    if (end == text.npos || (colon < end && starts_with_digit(trim(text.substr(colon + 1))))) {
      end = colon;
    }
    if (end > kLongestLabel || is_damaged_number(text.substr(0, end))) return false;
    // A remark such as "a safe prime (p = 2q + 1)" assigns nothing.
    if (text.ends_with(')') && open_brackets(text.substr(0, end)) > 0) return false;
    // Two hex digits and a colon start a row of bytes, here a damaged one.
    if (end == 2 && text[end] == ':' && consists_of(text.substr(0, 2), kHexDigits)) return false;

    close_block();
    const std::string_view name = trim(text.substr(0, end), " \t=");
    const bool equation = name.find_first_of("^+") < name.size() - 1;
    label_ = {std::string(name), text[end] == '=' && !equation};
    awaited_ = {label_.assigns && label_.names_modulus() ? Doubt::code : Doubt::none,
                std::string(text), line};
    // "p -= 1" and "p % 4 == 3" give p no value, so all of the text is left unread.
    if (text[end] != '=' || !ends_in_operator(name)) text = trim(text.substr(end + 1));
    return true;
  }

  /// Source code goes on while a bracket is open, or an operator ends or starts a line.
  std::size_t gather(std::string& code) const {
    std::size_t last = at_;
    std::ptrdiff_t open = open_brackets(code);
    const bool plain = !cut(bare_value(code)).empty();
    const bool formula = !plain && code.find_first_of("*^<") != code.npos;
    for (; last + 1 < statements_.size(); ++last) {
      const std::string& next = statements_[last + 1].text;
      const bool backslash = code.ends_with('\\') && !plain;
      const bool leads = !ends_with_one_of(code, ".;") && continues(next, formula);
      const bool goes_on = open > 0 || backslash || leads || ends_with_one_of(code, "+-*/^");
      if (!goes_on || contains(next, "=")) break;
      if (backslash) code.pop_back();
      code.append(" ").append(next);
      open += open_brackets(next);
    }
    return last;
  }

  /// Whether only digits stand between this statement and `last`, which computes nothing.
  [[nodiscard]] bool encloses_digits(std::size_t last) const {
    for (std::size_t i = at_ + 1; i < last; ++i) {
      const std::string_view inner = bare_value(statements_[i].text);
      if (!inner.empty() && cut(inner).empty()) return false;
    }
    return statements_[last].text.find_first_of("+-*/^<") == std::string::npos;
  }

  /// Deals with a value that takes several lines of source code, and says whether this was one.
  bool read_continued(std::string_view value, int line) {
    const bool is_code =
        (label_.assigns && block_.empty()) || is_call(value) ||
        (consists_of(value.substr(0, 1), "0123456789\"'`({") && count_words(value) == 0);
    if (!is_code || at_ < gathered_) return false;
    std::string code(value);
    const std::size_t last = gather(code);
    if (last == at_) return false;
    gathered_ = last;
    if (!read_expression(code, line)) {
      if (ends_with_one_of(value, "({[\"'`") && encloses_digits(last) &&
          !is_damaged_number(value)) {
        // The next lines are read by their layout. After an unknown call, they must be a long
        // prime.
        if (!block_.empty()) close_block();
        awaited_ = {std::max(doubt_about(label_, value), Doubt::prose), code, line};
        needs_prime_ = !consists_of(value, "({[\"'` ");
        return true;
      }
      pass_over(code, line);
    }
    at_ = last;
    return true;
  }

  bool read_expression(std::string_view text, int line) {
    const Label label = block_.empty() ? label_ : Label{};
    const std::string_view bare = bare_value(text);
    std::optional<mpz_class> value;
    if (const auto name = standard_name(bare)) {
      value = named_prime(*name);
    } else if (lower_case(label.text) == "group") {
      value = openssl_group(std::string(bare));
    }
    // A small l may be a misread 1, and a short word such as 2n may be prose.
    const bool suffixed = block_.empty() && ends_with_one_of(bare, "LUn") &&
                          doubt_about(label, text) == Doubt::number;
    const bool computes =
        label.assigns || suffixed || is_call(text) || text.find_first_of("+-*/^<\"'") != text.npos;
    if (!value && computes && (!is_date(bare) || label.names_modulus())) {
      try {
        value = evaluate(without_punctuation(text), scope_);
        if (!value && bare != text) value = evaluate(bare, scope_);
      } catch (const Error& error) {
        refuse_line(line, error.what());
      }
    }
    if (!value) return false;
    if (block_.empty() && !needs_prime_) awaited_ = {};
    close_block();
    add_number(*value, label, line);
    return true;
  }

  void pass_over(std::string_view text, int line) {
    const Label label = block_.empty() ? label_ : Label{};
    const Unread unread{doubt_about(label, text), std::string(text), line};
    const bool follows_digits = !block_.empty() && block_.back().line + 1 == line &&
                                !block_.back().whole && !label_.names_companion();
    if (unread.doubt == Doubt::number) unread.refuse();
    close_block();
    if (follows_digits && could_end_number(text)) {
      const mpz_class& before = entries_.numbers.back().value;
      if (is_long(before) && !is_usable_prime(before)) unread.refuse();
    }
    note(unread);
  }

  void add_pieces(std::vector<Piece> pieces, char last, const Statement& statement) {
    for (Piece& piece : pieces) {
      piece.line = statement.line;
      piece.line_width = statement.line_width;
      digits_ += piece.digits.size();
      if (continues_ && pieces.size() == 1) {
        block_.back().digits += piece.digits;
        block_.back().whole = true;
      } else {
        block_.push_back(piece);
      }
    }
    if (digits_ > kMostDigits) {
      refuse_line(statement.line, formatted("more than {} digits are too many", kMostDigits));
    }
    continues_ = pieces.size() == 1 && (last == '\\' || last == ':');
  }

  void add_number(const mpz_class& value, const Label& label, int line) {
    if (entries_.numbers.size() == kMostNumbers) {
      refuse_line(line, formatted("more than {} numbers are too many", kMostNumbers));
    }
    entries_.numbers.push_back({value, label, line});
    if (const std::string name = label.variable(); !name.empty()) scope_.values[name] = value;
  }

  void close_block() {
    if (continues_) {
      refuse_line(block_.back().line, "the number is cut short: it ends in a backslash or colon");
    }
    const std::vector<Number> numbers = assemble(block_);
    const bool arrived = needs_prime_ ? numbers.size() == 1 && is_long(numbers[0].value) &&
                                            is_usable_prime(numbers[0].value)
                                      : !numbers.empty();
    if (!arrived) note(awaited_);
    for (const Number& number : numbers) add_number(number.value, label_, number.line);
    block_.clear();
    label_ = {};
    awaited_ = {};
    needs_prime_ = false;
  }

  void note(const Unread& unread) {
    if (unread.doubt == Doubt::number) unread.refuse();
    if (unread.doubt > entries_.worst.doubt) entries_.worst = unread;
  }

  std::vector<Statement> statements_;
  std::size_t at_ = 0;
  std::size_t gathered_ = 0;  ///< The last statement that gather() has seen
  Entries entries_;
  Scope scope_;
  std::size_t digits_ = 0;

  // The block: the pieces since the last label or line of prose
  std::vector<Piece> block_;
  Label label_;
  Unread awaited_;  ///< What to report if the block gives no number
  bool needs_prime_ = false;
  bool continues_ = false;
};

}  // namespace

void Unread::refuse() const {
  refuse_line(line, excerpt(text) + " cannot be read as a number; " +
                        (contains(text, "//")
                             ? "// could divide or start a comment, so write / or #"
                             : "write it in decimal, in hex or as in 2^127 - 1, or put # before "
                               "a line that does not matter"));
}

Entries find_entries(std::string_view text) { return Scanner(text).run(); }

}  // namespace pmns::cli
