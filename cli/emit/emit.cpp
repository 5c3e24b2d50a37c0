#include <map>
#include <pmns/field.hpp>

#include "cli/commands/commands.hpp"
#include "cli/emit/halves_template.hpp"
#include "cli/emit/templates.hpp"
#include "math/lattice.hpp"
#include "parameters/registry.hpp"
#include "red64/scalar_system.hpp"
#include "red64/small.hpp"

namespace pmns::cli {
namespace {

using namespace detail;

using Texts = std::vector<std::string>;
using Values = std::map<std::string, std::string, std::less<>>;

constexpr std::size_t kMaxPrefix = 32;
constexpr std::size_t kColumns = 100;
// Past this n, unrolled code outgrows the instruction cache and takes long to compile.
constexpr int kMaxUnrolled = 13;

// Values are filled in too, so a template may name another.
std::string fill(std::string_view text, const Values& values, std::string_view prefix) {
  std::string filled;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '@') {
      const std::size_t end = text.find('@', i + 1);
      filled += fill(values.at(std::string(text.substr(i + 1, end - i - 1))), values, prefix);
      i = end;
    } else {
      filled += text[i] == '$' ? prefix : text.substr(i, 1);
    }
  }
  return filled;
}

// The items of an initialiser, in lines that have `indent` before each but the first.
std::string wrapped(const Texts& items, std::size_t indent) {
  std::string text;
  std::size_t column = indent;
  for (const std::string& item : items) {
    if (!text.empty()) {
      const bool full = column + item.size() + 5 > kColumns;
      text += full ? ",\n" + std::string(indent, ' ') : ", ";
      column = full ? indent : column + 2;
    }
    text += item;
    column += item.size();
  }
  return text;
}

std::string list(const Texts& items) { return "{\n  " + wrapped(items, 2) + "\n}"; }

// Rows 0 to count - 1, each between `open` and `close`.
template <class Row>
std::string table(std::size_t count, Row row, std::string_view open = "{",
                  std::string_view close = "}") {
  std::string text = "{\n";
  for (std::size_t i = 0; i < count; ++i) {
    text += fmt::format("  {}{}{},\n", open, wrapped(row(i), 2 + open.size()), close);
  }
  return text + "}";
}

template <class Item>
Texts each(std::size_t count, Item item) {
  Texts items;
  for (std::size_t i = 0; i < count; ++i) items.push_back(item(i));
  return items;
}

std::string hex(std::uint64_t x) { return fmt::format("0x{:016x}u", x); }
std::string decimal(Word x) { return fmt::to_string(x); }

// A line of the opening comment, broken where the value is long.
std::string summary_line(std::string_view name, const std::string& value) {
  constexpr std::size_t kWidth = 82;
  std::string text = fmt::format(" *   {:<7}= {}", name, value.substr(0, kWidth));
  for (std::size_t i = kWidth; i < value.size(); i += kWidth) {
    text += fmt::format("\n *{:14}{}", "", value.substr(i, kWidth));
  }
  return text;
}

void describe(Values& values, const System& system) {
  const int n = degree(system.external);
  values["bits"] = decimal(bit_length(system.modulus));
  values["secret"] = system.composite
                         ? "\n *\n * KEEP THIS FILE SECRET, AND WHAT YOU BUILD FROM IT: its "
                           "constants can reveal the factors of p."
                         : "";
  values["summary"] = summary_line("p", "0x" + system.modulus.get_str(16)) + "\n" +
                      summary_line("gamma", "0x" + system.gamma.get_str(16)) + "\n" +
                      summary_line("E", detail::to_string(system.external)) + "\n" +
                      summary_line("rho", system.rho.get_str());
  values["n"] = values["room"] = decimal(n);
  values["bytes"] = decimal((bit_length(system.modulus) + 7) / 8);
  values["factor_magnitude"] = decimal(system.delta + 1);
  // A coefficient fits in a word, and an enumerator in an int.
  const mpz_class most = (power_of_two(63) - 1) / (system.rho - 1);
  values["magnitude"] = std::min(most, power_of_two(30)).get_str();
  values["unroll"] = n <= kMaxUnrolled ? " _Pragma(\"GCC unroll 16\")" : "";
}

void add_product(Values& values, const Polynomial& external) {
  if (is_binomial(external)) {
    values["product"] = kBinomialTemplate;
    values["lambda"] = decimal(-external[0].get_si());
    return;
  }
  Texts lines;
  for (std::size_t j = 0; j + 1 < external.size(); ++j) {
    const mpz_class size = abs(external[j]);
    if (size == 0) continue;
    lines.push_back(fmt::format("    plain[k - {}] {}= {}plain[k];", external.size() - 1 - j,
                                external[j] > 0 ? '-' : '+',
                                size == 1 ? "" : size.get_str() + "u * "));
  }
  values["product"] = kFoldedTemplate;
  values["folds"] = fmt::to_string(fmt::join(lines, "\n"));
}

void add_division(Values& values, const Matrix& rows, bool scaled) {
  static_assert(kScaleBits == 3, "as the template has it");
  values["division"] = scaled ? kScaledDivisionTemplate : kDivisionTemplate;
  values["unscale"] = scaled ? " / 8" : "";
  const std::size_t n = rows.size();
  const auto inverse = negated_inverse(rows);
  values["basis"] = table(n, [&](std::size_t j) {
    return each(n, [&](std::size_t i) { return decimal(rows[i][j].get_si() * (scaled ? 8 : 1)); });
  });
  values["inverse"] = table(n, [&](std::size_t j) {
    return each(n, [&](std::size_t i) { return hex(static_cast<std::uint64_t>(inverse[i][j])); });
  });
  values["inverse_pairs"] = list(each(n, [&](std::size_t j) {
    Uint128 sum = 0;
    for (std::size_t i = 1; i < n; i += 2) sum -= inverse[i - 1][j] * inverse[i][j];
    return hex(static_cast<std::uint64_t>(sum));
  }));
}

void add_multiplication(Values& values, std::size_t n, const HalvesSystem* halves, bool scaled) {
  values["multiplication"] = kPortableTemplate;
  values["call_mul"] = values["call_sqr"] = "";
  if (halves == nullptr) return;

  const std::size_t vectors = (n + 2) / 4;
  const auto in_vectors = [&](const Word* row, auto format) {
    return each(vectors, [&](std::size_t j) {
      return "{" + wrapped(each(4, [&](std::size_t k) { return format(row[4 * j + k]); }), 0) + "}";
    });
  };
  const auto bits = [](Word x) { return hex(static_cast<std::uint64_t>(x)); };
  const auto* row = halves->rows;
  values["inverse_rows"] =
      table(n, [&](std::size_t i) { return in_vectors(row[i].inverse, bits); });
  values["high_rows"] = table(n, [&](std::size_t i) { return in_vectors(row[i].high, decimal); });
  values["low_rows"] = table(n, [&](std::size_t i) { return in_vectors(row[i].low, decimal); });
  values["bias"] = list(in_vectors(halves->bias, decimal));
  values["room"] = fmt::to_string(std::max(n, 4 * vectors));
  values["multiplication"].insert(0, kHalvesTemplate);
  const auto call = [&](std::string_view b) {
    return fmt::format(
        "#ifdef $_AVX2\n  if ({}__builtin_cpu_supports(\"avx2\")) {{\n"
        "    $_mul_avx2(r->c, a->c, {}->c);\n    return;\n  }}\n#endif\n",
        scaled ? "!$_PREFERS_SCALAR && " : "", b);
  };
  values["call_mul"] = call("b");
  values["call_sqr"] = call("a");
}

// Algorithm 6 of the AMNS paper, with the longest pieces whose sum one division can reduce. See
// "Emitted C" in docs/internals/bounds.md, which shows that single bytes always do.
void add_import(Values& values, const Parameters& parameters, const Matrix& rows) {
  const mpz_class& rho = parameters.system().rho;
  const int bytes = (bit_length(parameters.modulus()) + 7) / 8;
  const mpz_class room = (rho << 64) - (max_norm(column_sums(rows)) << 63);
  int piece_bytes = 7;
  const auto pieces = [&] { return (bytes + piece_bytes - 1) / piece_bytes; };
  while (pieces() * (rho << index(8 * piece_bytes)) > room) --piece_bytes;

  const Field field(parameters);
  values["piece_bytes"] = decimal(piece_bytes);
  values["pieces"] = decimal(pieces());
  const auto element = [&](std::size_t i) {
    const Polynomial x =
        field.coefficients(field.from_integer(mpz_class(1) << (8 * index(piece_bytes) * i + 64)));
    return each(x.size(), [&](std::size_t j) { return x[j].get_str(); });
  };
  values["radix"] = table(index(pieces()), element, "{{", "}, 0}");
}

// Algorithm 9 of the AMNS paper.
void add_export(Values& values, const System& system) {
  const mpz_class& p = system.modulus;
  const std::size_t size = mpz_size(p.get_mpz_t());
  const auto limbs = [&](const mpz_class& x) {
    return each(size, [&](std::size_t i) {
      return hex(mpz_getlimbn(x.get_mpz_t(), static_cast<mp_size_t>(i)));
    });
  };
  std::vector<mpz_class> powers;
  mpz_class sum;
  for (mpz_class x = power_of_two(64) % p; powers.size() + 1 < system.external.size();
       x = x * system.gamma % p) {
    sum += powers.emplace_back(x);
  }
  values["limbs"] = fmt::to_string(size);
  values["modulus"] = list(limbs(p));
  values["powers"] = table(powers.size(), [&](std::size_t i) { return limbs(powers[i]); });
  values["offset"] = list(limbs(modulo(-(sum << 63), p)));
  values["modulus_inverse"] = hex(-static_cast<std::uint64_t>(inverse_of_odd(low_words(p))));
}

}  // namespace

void check_prefix(std::string_view prefix) {
  constexpr std::string_view kAllowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  constexpr std::string_view kLetters = kAllowed.substr(0, kAllowed.find('0'));
  if (!consists_of(prefix.substr(0, 1), kLetters) || prefix.size() > kMaxPrefix ||
      !consists_of(prefix, kAllowed)) {
    refuse(
        "the prefix {} cannot start a C name: give a letter, then letters, digits and "
        "underscores, {} at most",
        excerpt(prefix), kMaxPrefix);
  }
}

std::string emit_c(const Parameters& parameters, std::string_view prefix) {
  check_prefix(prefix);
  const System& system = parameters.system();
  if (system.method != Method::red64 && system.method != Method::toeplitz) {
    refuse(
        "C is emitted for red64 and toeplitz, and these parameters are for {}; generate others "
        "with `pmns gen --method toeplitz`",
        to_string(system.method));
  }
  const Matrix rows = zeros_of(system, pmns_method(system.method).zeros);
  Values values;
  describe(values, system);
  add_product(values, system.external);
  const auto halves = make_halves_system(system, rows);
  // The scaled division suits Zen 5, and Winograd's suits CPUs with one multiplier. Those run the
  // halves kernel where there is one, so only then is the division scaled.
  const bool scaled = halves != nullptr && can_be_scaled(system);
  add_division(values, rows, scaled);
  add_multiplication(values, rows.size(), halves.get(), scaled);
  add_import(values, parameters, rows);
  add_export(values, system);
  return fill(kFileTemplate, values, prefix);
}

}  // namespace pmns::cli
