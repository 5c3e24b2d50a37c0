#include "cli/input/layout.hpp"

#include <algorithm>
#include <pmns/parameters.hpp>

#include "cli/input/number.hpp"

namespace pmns::cli {
namespace {

/// Tools wrap numbers at these widths, in digits. Narrower or wider lines are a list.
constexpr std::size_t kNarrowestWrap = 32;
constexpr std::size_t kWidestWrap = 132;
constexpr std::size_t kWidestGroup = 16;

bool is_hex(const Piece& piece) {
  return piece.marked_hex || !consists_of(piece.digits, kDecimalDigits);
}

/// The pieces taken as one number.
struct Join {
  std::string digits{};
  std::size_t width = 0;  ///< Of the widest piece
  int base = 10;
  std::vector<Piece> rows{};  ///< One for each line
};

Join join(const std::vector<Piece>& pieces) {
  Join all;
  for (const Piece& piece : pieces) {
    all.digits += piece.digits;
    all.width = std::max(all.width, piece.digits.size());
    if (is_hex(piece)) all.base = 16;
    if (all.rows.empty() || all.rows.back().line != piece.line) {
      all.rows.push_back(piece);
    } else {
      all.rows.back().digits += piece.digits;
    }
  }
  return all;
}

/// Equally wide, but for the first and the last. Nothing else is ever joined.
bool evenly_cut(const std::vector<Piece>& pieces, const Join& all) {
  if (all.width < (all.rows.size() == pieces.size() ? kNarrowestWrap : 2)) return false;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const bool inner = i > 0 && i + 1 < pieces.size();
    if (pieces[i].whole || (i > 0 && pieces[i].marked_hex)) return false;
    if (inner && pieces[i].digits.size() != all.width) return false;
  }
  return true;
}

bool plainly_grouped(const std::vector<Piece>& pieces, const Join& all) {
  const bool first_short = pieces.front().digits.size() < all.width;
  const bool last_short = pieces.back().digits.size() < all.width;
  if (all.width > kWidestGroup || (first_short && last_short)) return false;
  if (pieces.size() == 2 && !pieces.front().marked_hex) return false;
  return all.base == 16 || (all.width == 3 && !last_short) || all.width == 5 || all.width == 10;
}

/// A line that follows a modulus as often as it ends one.
bool is_usual_exponent(const std::vector<Piece>& rows) {
  const std::string& last = rows.back().digits;
  return is_one_of(last, {"65537", "10001", "010001"}) ||
         (rows.size() == 2 && is_one_of(last, {"2", "3", "5"}));
}

bool plainly_wrapped(const std::vector<Piece>& rows) {
  std::size_t width = 0;
  for (const Piece& row : rows) width = std::max(width, row.digits.size());
  if (width < kWidestGroup || width > kWidestWrap || is_usual_exponent(rows)) return false;
  // A label or 0x may take the room of the first digits.
  if (rows[0].digits.size() < width && rows[0].line_width < rows[1].line_width) return false;

  // Blank lines part numbers, unless a short last line shows that the text is double-spaced.
  const bool ends_short = rows.size() > 2 && rows.back().digits.size() < width;
  const int spacing = ends_short ? rows[1].line - rows[0].line : 1;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (rows[i].line - rows[i - 1].line != spacing) return false;
    if (i + 1 < rows.size() && rows[i].digits.size() != width) return false;
  }
  return true;
}

bool plainly_one(const std::vector<Piece>& pieces, const Join& all) {
  return std::none_of(pieces.begin(), pieces.end() - 1, [](auto& piece) { return piece.listed; }) &&
         (all.rows.size() == pieces.size() || plainly_grouped(pieces, all)) &&
         (all.rows.size() == 1 || plainly_wrapped(all.rows));
}

/// The last piece does not count if it is short, since a generator or an exponent may follow a
/// prime.
bool each_is_prime(const std::vector<Piece>& pieces, const Join& all) {
  return std::ranges::all_of(pieces, [&](const Piece& piece) {
    const bool long_first = &piece == pieces.data() && piece.digits.size() >= kNarrowestWrap;
    const bool counts = long_first || piece.digits.size() == all.width;
    return !counts || is_usable_prime(mpz_class(piece.digits, all.base));
  });
}

/// Where one long prime ends with its line and another starts, as when two are pasted from an RFC.
std::vector<Number> two_primes(const Join& all) {
  // A digit has over three bits, so one of the two would be too long to test.
  if (3 * all.digits.size() > 2 * std::size_t{kMaxModulusBits}) return {};
  const mpz_class small_primes = primorial(mpz_class(10'000));
  std::size_t before = 0;
  for (std::size_t i = 1; i < all.rows.size(); ++i) {
    before += all.rows[i - 1].digits.size();
    if (std::min(before, all.digits.size() - before) < kNarrowestWrap) continue;
    const mpz_class first(all.digits.substr(0, before), all.base);
    if (first % 2 == 0 || gcd(first, small_primes) != 1) continue;
    const mpz_class second(all.digits.substr(before), all.base);
    if (gcd(second, small_primes) == 1 && is_usable_prime(std::min(first, second)) &&
        is_usable_prime(std::max(first, second))) {
      return {{first, all.rows[0].line}, {second, all.rows[i].line}};
    }
  }
  return {};
}

/// 1e9 and 0b101 are hex digits, but were hardly meant so.
bool has_another_meaning(std::string_view digits) {
  const auto e = digits.find_first_of("eE");
  const bool scientific = e != digits.npos && digits.size() <= 7 &&
                          consists_of(digits.substr(0, e), kDecimalDigits) &&
                          consists_of(digits.substr(e + 1), kDecimalDigits);
  return scientific || (digits.starts_with("0b") && consists_of(digits.substr(2), "01"));
}

std::vector<Number> separately(const std::vector<Piece>& pieces) {
  std::vector<Number> numbers;
  numbers.reserve(pieces.size());
  for (const Piece& piece : pieces) {
    numbers.push_back({mpz_class(piece.digits, is_hex(piece) ? 16 : 10), piece.line});
  }
  return numbers;
}

}  // namespace

bool is_colon_hex(std::string_view text) {
  if (text.size() < 3 || text.size() % 3 == 1) return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!consists_of(text.substr(i, 1), i % 3 == 2 ? ":" : kHexDigits)) return false;
  }
  return true;
}

std::vector<Piece> cut(std::string_view text) {
  if (is_colon_hex(text)) {
    std::string digits(text);
    std::erase(digits, ':');
    return {{.digits = digits, .marked_hex = true, .whole = true}};
  }
  if (text.ends_with('\\')) text.remove_suffix(1);
  const bool list = contains(text, ",") && !consists_of(text, "0123456789,");
  std::vector<Piece> pieces;
  for (std::string_view word : split(text, " \t,")) {
    const bool marked_hex = remove_hex_prefix(word);
    std::string digits(word);
    std::erase(digits, '_');
    if (!consists_of(digits, kHexDigits)) return {};
    pieces.push_back({.digits = digits, .marked_hex = marked_hex, .listed = list});
  }
  if (contains(text, ",")) {
    for (Piece& piece : pieces) piece.listed = piece.listed || piece.digits.size() > 3;
  }
  return pieces;
}

// Layout settles it. Primality only accepts a join that is prime, or refuses parts that are primes.
std::vector<Number> assemble(const std::vector<Piece>& pieces) {
  if (pieces.empty()) return {};
  const Join all = join(pieces);
  const Number one{mpz_class(all.digits, all.base), pieces.front().line};
  if (pieces.size() == 1) {
    if (!pieces[0].marked_hex && has_another_meaning(all.digits) && !is_usable_prime(one.value)) {
      refuse_line(one.line, excerpt(all.digits) +
                                " could be hex or another notation; write it in decimal, in hex "
                                "after 0x, or as in 10^9");
    }
    return {one};
  }
  if (!evenly_cut(pieces, all)) return separately(pieces);

  // Decimal is grouped in threes, fives and tens, and hex in whole bytes.
  if (all.base == 10 && all.width < kNarrowestWrap && all.width % 2 == 0 && all.width != 10 &&
      !each_is_prime(pieces, all)) {
    refuse_line(one.line,
                "groups of " + std::to_string(all.width) +
                    " digits with no letter could be hex, decimal or several numbers; put 0x "
                    "before the first group for hex, or remove the spaces for decimal");
  }
  if (!plainly_one(pieces, all) && !is_usable_prime(one.value)) return separately(pieces);
  if (each_is_prime(pieces, all)) return separately(pieces);
  if (auto two = two_primes(all); !two.empty()) return two;
  return {one};
}

}  // namespace pmns::cli
