// The statements of a text file, and which of their values is the modulus.
#include "cli/input/reader.hpp"

namespace pmns::cli {
namespace {

/// What stands before a value and an equals sign or a colon.
struct Label {
  std::string text{};
  bool assigns = false;  ///< By an equals sign

  /// Digits and underscores part words, so "prime2" has "prime".
  [[nodiscard]] bool has(const Pattern& words) const {
    std::string plain = text;
    for (char& c : plain) c = c == '_' || (c >= '0' && c <= '9') ? ' ' : c;
    return words(plain);
  }
  /// The name is before the colon in "let p: BigInt", and may have "is" or a remark after it.
  [[nodiscard]] bool names_modulus() const {
    static const Pattern name = "\\b(p|n|prime|mod|modulus)( +is)?[^a-z(]*(\\([^(]*\\)\\W*)?(:|$)";
    return has(name);
  }
  /// It names a size, or a value that openssl and the RFCs print beside a modulus.
  [[nodiscard]] bool names_companion() const {
    static const Pattern size = "^[^0-9]*(bits|bytes|length|digits)\\W*$";
    static const Pattern modulus = "\\b(p|n|prime|modulus)\\b";
    static const Pattern companion =
        "\\b([gedjh]|generator|(public|private)?exponent|coefficient|pub|priv|public|private|seed|"
        "p?counter|gindex|bits|length)\\b";
    return size(text) || (!has(modulus) && has(companion));
  }
};

struct Entry {
  mpz_class value;
  Label label;
  int line;
};

/// How surely a value must be the modulus, for text that was not read to be passed over.
enum class Doubt { none, named_or_long, named_and_long, fatal };

const Pattern kDigit = "[0-9]";
const Pattern kLabelled = "^([^\"=:]|::|\"[^\"]*\")*[=:]([^:]|$)";

int open_brackets(std::string_view text) {
  const auto count = [&](char c) { return static_cast<int>(std::ranges::count(text, c)); };
  return count('(') + count('[') + count('{') - count(')') - count(']') - count('}');
}

class Reader {
 public:
  explicit Reader(std::string_view text) : lines_(lines_of(text)) {
    static const Pattern next_label = "[,;] *[\"'{]*[a-z_][a-z_0-9 ]{0,60}[\"']? *[=:]";
    for (; at_ < lines_.size(); ++at_) {
      std::string_view text = lines_[at_].text;
      line_ = lines_[at_].number;
      if (text.empty() || is_tool_output(text)) continue;
      while (const auto next =
                 next_label.find(text.substr(std::min(text.find_first_of("=:"), text.size())))) {
        read({text.begin(), next->begin() + 1}, false);
        text = trim({next->begin() + 1, text.end()});
      }
      read(text, true);
    }
  }

  [[nodiscard]] Modulus modulus() const {
    static const Pattern whole = "\\b(n|modulus)\\b";
    static const Pattern factor = "\\b(p|q|prime)\\b";
    static const Pattern order = "\\b(q|order)\\b";
    static const Pattern rival = "^$|\\b(p|q|n|m|prime|mod|modulus|order)\\b";
    const auto chosen = std::ranges::min_element(entries_, {}, [](const Entry& entry) {
      const Label& label = entry.label;
      return label.names_companion() ? 3 : label.has(whole) ? 0 : label.names_modulus() ? 1 : 2;
    });
    const bool found = chosen != entries_.end() && !chosen->label.names_companion();
    const bool named = found && chosen->label.names_modulus();
    const bool is_long = found && bit_length(chosen->value) > 64;
    if (static_cast<int>(doubt_) > int{named} + int{is_long}) throw Error(complaint_);
    if (entries_.empty()) throw Error("it holds no decimal or hex number, and no PEM or DER key");
    if (!found || (!named && contains(chosen->label.text, "\""))) {
      refuse("it holds no modulus: the number on line {} is labelled {}", chosen->line,
             excerpt(chosen->label.text));
    }
    if (chosen->value < 0) refuse_line(chosen->line, "the modulus is negative");
    const auto divides = [](const mpz_class& d, const mpz_class& x) { return d > 1 && x % d == 0; };
    Modulus modulus{.value = chosen->value};
    mpz_class rest = modulus.value;
    for (const auto& [value, label, line] : entries_) {
      if (value == modulus.value || label.names_companion() ||
          (label.has(order) && divides(value, modulus.value - 1)) ||
          (named && !label.has(rival) && (is_long || value < modulus.value))) {
        continue;
      }
      if (!label.has(factor) || !divides(value, modulus.value) ||
          label.text == chosen->label.text) {
        refuse("it holds two candidate numbers, on lines {} and {}; keep only one",
               std::min(line, chosen->line), std::max(line, chosen->line));
      }
      for (; divides(value, rest); rest /= value) modulus.factors.push_back(value);
    }
    return modulus;
  }

 private:
  /// Reads a line of OpenSSH's moduli, and passes over all of a certificate's text but its key.
  bool is_tool_output(std::string_view text) {
    static const Pattern ssh = "^[0-9]{14} +[0-9]( +[0-9]+){3} +H+ +H+$";
    static const Pattern title = "^Certificate( Request)?:$";
    static const Pattern other_key = "^Public Key Algorithm: *([^rd ]|d[^s])";
    static const Pattern next_field = "^(Exponent|X509v3|Attributes|Signature|Issuer|Subject)";
    if (other_key(text)) refuse_line(line_, excerpt(text) + ": the key is not RSA or DSA");
    in_certificate_ |= title(text) && at_ + 1 < lines_.size() && lines_[at_ + 1].text == "Data:";
    in_key_ = text.starts_with("Public Key Algorithm:") || (in_key_ && !next_field(text));
    if (!ssh(text)) return in_certificate_ && !in_key_;
    const auto fields = split(text, " ");  // Time, type, tests, tries, size, generator and modulus
    entries_.push_back({parse_integer(fields[6], 16).value(), {}, line_});
    const mpz_class spare = bit_length(entries_.back().value) - parse_integer(fields[4]).value();
    if (spare == 0 || spare == 1) return true;
    refuse_line(line_, formatted("the modulus is cut short: its size is given as {}", fields[4]));
  }  /// The line after a value must not start as more of its digits, or of its formula, would.
  void check_apart(std::string_view text) const {
    static const Pattern digits = "^[^a-z0-9%]*(H{5}|[0-9]|H+[0-9]\\w|H+( +[^=: ]|[^a-z0-9_ =:]))";
    static const Pattern spelt = "^(plus|minus|times|over|x) +[0-9(]";
    static const Pattern count = "^\\W*([0-9]+[- ](bits?|digits)|[0-9]{4}-..-..)\\b";
    static const Pattern label = "^(exponent|coefficient|counter|bits)\\b|^H( +=|: )";
    if (!follows_value() || is_row(trim(text, ".,;")) || count(text) || label(text)) return;
    if (!digits(text) && !spelt(text) && !(full_ && is_row(text.substr(0, 1)))) return;
    refuse_line(line_, excerpt(text) + " could go on with the number above; add an empty line");
  }

  /// One statement: labels and values, with = or : between them. Only a line's last may go on.
  void read(const std::string_view whole, bool last) {
    static const Pattern part_before = "^([^\"=:]|::|\"[^\"]*\")*";
    static const Pattern numeral = "^[^a-z%]*$|^(H{3,}|[0-9]H*)$|[0-9]{6}|H{16}|H{4} H{4}";
    static const Pattern unfinished = "(0x|\\bis +)H+$|([-+/%!<]|[^*]\\*)$|\\b[pqn] [0-9]+ [a-z]$";
    static const Pattern formula = "\\^|\\*\\*[0-9 ]|(\\w *[+*/%]|\\) *\\W| -|\\b[pqn]-) *[0-9]";
    static const Pattern digits = "(^| )([0-9]|H{4,}\\b)";
    static const Pattern slip = "^[abcf]H?[=:]H*[a-f]";  // One hex number, with a stray sign
    static const Pattern sentence = "^.*\\b(is|p|n|prime|mod|modulus) +";
    static const Pattern stated = "^[-({ ]*((0x)?H{8}|[0-9]+ *(\\^|\\*\\*|#))";
    check_apart(whole);
    std::string_view text = whole;
    Label label;
    std::vector<std::string_view> values;
    while (!is_row(text) && !slip(text) && kLabelled(text)) {
      if (++labels_ > 10'000) refuse_line(line_, "more than 10000 labels are too many");
      const std::size_t end = part_before.find(text)->size();
      const std::string_view part = trim(text.substr(0, end));
      const bool has_value = text.size() < whole.size() && digits(part);
      if (has_value || part.size() > 1000 || numeral(part) || unfinished(part) || formula(part)) {
        values.push_back(part);
      } else {
        label.text.append(label.text.empty() ? "" : ":").append(part);
      }
      label.assigns |= text[end] == '=';
      text = trim(text.substr(end + 1));
    }
    if (const auto words = sentence.find(text); words && text == whole && !kManyDigits(*words)) {
      const std::string_view rest = text.substr(words->size());
      const bool wraps = is_row(rest) && next_line().gap == 1 && is_row(next_line().text);
      if (wraps || stated(rest)) label.text = trim(*words), text = rest;
    }
    // A remark such as "a safe prime (p = 2q + 1)" assigns nothing.
    if (open_brackets(label.text) > 0 && trim(text, ".,").ends_with(')'))
      return pass_over({}, whole);
    if (!label.text.empty())
      std::swap(label_, label);
    else
      label = {};
    if (label.assigns && label.names_modulus()) pass_over(label, label.text + " =");
    for (const std::string_view value : values) read_value(std::string(value), whole, false);
    if (read_value(last ? gathered(text) : std::string(text), whole, last)) label_ = {};
  }

  /// Code goes on while a bracket or a string is open, or an operator ends or starts a line.
  std::string gathered(std::string_view text) {
    static const Pattern prose = "[a-z]{2} +[a-z]{2,}([^a-z(.]|$)|^\\*\\*[a-z]|^\\W*$|\\{$";
    static const Pattern open_end =
        "[0-9a-z)}\"'#!] *([-+*/^]|\\*\\*|<<)$|^[^\"'`]*(\"\"\"|'''|`)[^\"'`]*$";
    static const Pattern leads = "^([-+*/^#!]|\\*\\*|<<) *([a-z0-9({[\"']|$)|^\\.[a-z]|^\"H+\"";
    std::string code(text);
    if (code.empty() || (!label_.assigns && prose(code))) return code;
    while (code.size() < 15'000 && at_ + 1 < lines_.size() && !kLabelled(next_line().text)) {
      const std::string& next = next_line().text;
      const bool led = leads(next) && (next.size() < 3 || !prose(next)) &&
                       code.find_last_of(";,") + 1 != code.size();
      if (!led && open_brackets(code) <= 0 && !open_end(code)) break;
      code += " " + lines_[++at_].text;
    }
    return code;
  }

  /// False if there is nothing to read, so that the label waits for the next line.
  bool read_value(const std::string& code, std::string_view whole, bool last) {
    static const Pattern blank = "^[^a-z0-9.\"'(]*$|^\\.$";
    static const Pattern remark = " (\\(0xH+\\)|//.*)$";  // It must be the same number again.
    static const Pattern date = "^[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}$";
    static const Pattern name = "\\w+( is)?\\W*$";
    if (blank(code)) return false;
    if (code.ends_with("..") && (is_row(trim(code, ". ")) || (!entries_.empty() && !kWord(code)))) {
      refuse_line(line_, "the number is cut short: it ends in dots");
    }
    std::string_view bare = code.starts_with('.') ? code : trim(code, ".,; ");
    while (open_brackets(bare) < 0 && bare.find_last_of("]}") + 1 == bare.size())
      bare = trim(bare.substr(0, bare.size() - 1), ", ");
    const bool open = last && bare.size() == code.size();
    const auto again = remark.find(bare);
    const auto value = date(bare) && !label_.names_modulus()
                           ? std::nullopt
                           : number(trim(remark.erased(bare)), open);
    if (!value || (again && expression(trim(*again, " /")) != value)) {
      pass_over(label_, code.size() > whole.size() ? code : whole);
      return true;
    }
    scope_.values[std::string(split(name.find(label_.text).value_or("."), " \"'[")[0])] = *value;
    entries_.push_back({*value, label_, line_});
    if (open) after_value_ = at_ + 1;
    return true;
  }

  std::optional<mpz_class> number(std::string_view text, bool open) {
    static const Pattern quoted = "^(\"[^\"]*\"|'[^']*'|`[^`]*`|\\$[^$]*\\$)$";
    if (quoted(text)) text = trim(text.substr(1, text.size() - 2)), open = false;
    if (label_.text == "GROUP" && !is_row(text)) return openssl_group(std::string(text));
    full_ = false;
    if (!is_row(text) || (label_.assigns && scope_.values.contains(text))) return expression(text);
    const std::size_t first = at_;
    std::vector rows{lines_[at_]};
    rows[0].text = text;
    // A short value with a label of its own, such as a generator, may stand before the modulus.
    open = open && (text.size() >= 16 || !label_.names_companion());
    for (; open && is_row(trim(next_line().text, ";"));
         open = rows.back().text == lines_[at_].text) {
      rows.push_back(lines_[++at_]);
      rows.back().text = trim(rows.back().text, ";");
    }
    full_ = rows.size() > 1 && rows.back().text.size() + 1 >= rows[rows.size() - 2].text.size();
    const int radix = radix_in(label_.text);
    const auto value = join_rows(rows, radix);
    if (!value) refuse_line(line_, excerpt(text) + " starts two candidate numbers, or is uneven");
    const bool decimal = join_rows(rows, 16) != value;
    // A comment or a heading may have swallowed a line of the number, or may give its base.
    for (std::size_t i = first - (first > 0 ? 1 : 0); i <= at_ + 1 && i < lines_.size(); ++i) {
      const Line& line = lines_[i];
      const bool hides = (i < first || i > at_) && kManyDigits(line.comment) &&
                         (rows.size() > 1 || line.comment.size() > text.size() + 16);
      const std::string said = line.comment + (i < first && !kLabelled(line.text) ? line.text : "");
      const bool says_hex = i <= at_ && radix_in(said) == 16 && radix == 0 && decimal;
      if (hides) refuse_line(line.number, "the digits in this comment could be the number's");
      if (says_hex) refuse_line(line.number, "this speaks of hex; write 0x, or label it decimal");
    }
    return value;
  }

  std::optional<mpz_class> expression(std::string_view text) try {
    return evaluate(text, scope_);
  } catch (const Error& error) {
    refuse_line(line_, excerpt(text) + ": " + error.what());
  }

  /// Text that is no value. It is passed over only if it cannot be a part of one.
  void pass_over(const Label& label, std::string_view text) {
    static const Pattern heading =
        "^[a-z]\\.[0-9]\\.( |$)|^([0-9]\\.)+ [a-z]{4}|^[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}\\b";
    static const Pattern code =
        "[0-9)] *(\\^|\\*\\*|<<) *[0-9({]|[0-9]#|^[^=]*=.*[(+*/%^]|^[a-z0-9+/]{40,}=*$";
    static const Pattern changes = "\\b[pn] *[-+*/%<]+=";
    const bool debris =
        !kWord(text) && !heading(text) && label.text.empty() && (kDigit(text) || follows_value());
    const bool numeric = kDigit(text.substr(text.find_last_of("=:") + 1));
    const bool wanted = label.names_modulus() ? label.assigns || numeric : changes(text);
    const bool is_set = label.assigns || label.names_modulus();
    const Doubt doubt = kManyDigits(text) || debris || wanted ? Doubt::fatal
                        : code(text)                          ? Doubt::named_and_long
                        : kDigit(text) || is_set              ? Doubt::named_or_long
                                                              : Doubt::none;
    if (doubt <= doubt_) return;
    doubt_ = doubt;
    const char* cause = contains(text, "//") ? "// could be arithmetic, so write / or #"
                        : contains(text, "#")
                            ? "# could be arithmetic, so put spaces round it"
                            : "write it as in 2^127 - 1 or 0x7f, or put # before it";
    complaint_ = formatted("line {}: {} cannot be read; {}", line_, excerpt(text), cause);
    if (doubt == Doubt::fatal) throw Error(complaint_);
  }

  [[nodiscard]] bool follows_value() const {
    return after_value_ == at_ && lines_[at_].gap <= (full_ ? lines_[at_ - 1].gap : 1);
  }
  [[nodiscard]] const Line& next_line() const {
    return at_ + 1 < lines_.size() ? lines_[at_ + 1] : end_;
  }

  std::vector<Line> lines_;
  Line end_{};
  std::size_t at_ = 0;
  int line_ = 0;  ///< on which the statement starts
  int labels_ = 0;
  bool in_certificate_ = false;
  bool in_key_ = false;
  Label label_;                         ///< of the next value
  std::size_t after_value_ = SIZE_MAX;  ///< The line after the last value that nothing closed
  bool full_ = false;                   ///< That value has several lines, and the last is full.
  Scope scope_;
  std::vector<Entry> entries_;
  Doubt doubt_ = Doubt::none;
  std::string complaint_;
};

}  // namespace

Modulus parse_statements(std::string_view text) { return Reader(text).modulus(); }

}  // namespace pmns::cli
