#include "cli/input/number_entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <pmns/error.hpp>
#include <pmns/parameters.hpp>
#include <pmns/primes.hpp>

#include "cli/input/number.hpp"

namespace pmns::cli {
namespace {

/// Lines narrower than this are a list, not one wrapped number.
constexpr std::size_t kNarrowestWrap = 32;
/// A key has a few thousand groups of digits at most. The cap bounds the primality tests.
constexpr std::size_t kMostDigits = 100'000;

/// Digits with no gap between them.
struct Piece {
  std::string digits{};
  int line = 0;
  bool marked_hex = false;  ///< By 0x or by colons
  bool whole = false;       ///< Its colons or backslashes show where it ends.
};

bool is_hex(const Piece& piece) {
  return piece.marked_hex || !consists_of(piece.digits, kDecimalDigits);
}

/// Whether the pieces are laid out as one number: equally wide, but for the first and the last.
bool evenly_cut(const std::vector<Piece>& pieces, std::size_t width) {
  const bool one_a_line =
      std::ranges::adjacent_find(pieces, std::equal_to<>(), &Piece::line) == pieces.end();
  if (width < (one_a_line ? kNarrowestWrap : 2)) return false;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const bool inner = i > 0 && i + 1 < pieces.size();
    if (pieces[i].whole || (i > 0 && pieces[i].marked_hex)) return false;
    if (inner && pieces[i].digits.size() != width) return false;
  }
  return true;
}

/// Where one long prime ends with its line and another starts, as when two are pasted from an RFC.
std::vector<Entry> two_primes(const std::vector<Piece>& pieces, const std::string& digits,
                              int base) {
  std::size_t before = 0;
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    before += pieces[i - 1].digits.size();
    const bool both_long = std::min(before, digits.size() - before) >= kNarrowestWrap;
    if (!both_long || pieces[i].line == pieces[i - 1].line) continue;
    const mpz_class first(digits.substr(0, before), base);
    const mpz_class second(digits.substr(before), base);
    if (is_usable_prime(std::min(first, second)) && is_usable_prime(std::max(first, second))) {
      return {{first, "", pieces.front().line}, {second, "", pieces[i].line}};
    }
  }
  return {};
}

std::vector<Entry> separately(const std::vector<Piece>& pieces) {
  std::vector<Entry> entries;
  entries.reserve(pieces.size());
  for (const Piece& piece : pieces) {
    entries.push_back({mpz_class(piece.digits, is_hex(piece) ? 16 : 10), "", piece.line});
  }
  return entries;
}

/// The one number that the pieces spell, or else the several. A list of equally long primes has the
/// layout of a wrapped number, so primality has to tell the two apart.
std::vector<Entry> assemble(const std::vector<Piece>& pieces) {
  std::string digits;
  std::size_t width = 0;
  for (const Piece& piece : pieces) {
    digits += piece.digits;
    width = std::max(width, piece.digits.size());
  }
  if (pieces.size() < 2 || !evenly_cut(pieces, width)) return separately(pieces);

  const int base = std::ranges::any_of(pieces, is_hex) ? 16 : 10;
  int full = 0;
  int prime = 0;
  for (const Piece& piece : pieces) {
    if (piece.digits.size() != width) continue;
    ++full;
    if (is_usable_prime(mpz_class(piece.digits, base))) ++prime;
  }
  if (prime == full) return separately(pieces);
  if (auto two = two_primes(pieces, digits, base); !two.empty()) return two;

  // Decimal is grouped in threes, fives and tens, and hex in whole bytes.
  if (base == 10 && width < kNarrowestWrap && width % 2 == 0 && width != 10) {
    throw Error(fmt::format(
        "line {}: groups of {} digits with no letter could be hex, decimal or several numbers; put "
        "0x before the first group for hex, or remove the spaces for decimal",
        pieces.front().line, width));
  }
  const mpz_class value(digits, base);
  const bool one = (pieces.size() > 2 && 2 * prime < full) || is_usable_prime(value);
  return one ? std::vector<Entry>{{value, "", pieces.front().line}} : separately(pieces);
}

/// As in "00:c3:9f:". One byte and a colon is enough, since a line may end anywhere.
bool is_colon_hex(std::string_view text) {
  if (text.size() < 3 || text.size() % 3 == 1) return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!consists_of(text.substr(i, 1), i % 3 == 2 ? ":" : kHexDigits)) return false;
  }
  return true;
}

/// Drops what may stand round a number: openssl's "(0x10001)", quotes and closing punctuation.
std::string_view bare_value(std::string_view text) {
  if (text.ends_with(')')) text = text.substr(0, text.rfind(" (0x"));
  return trim(text.substr(0, text.find_last_not_of(".,;") + 1), " \t\"'`");
}

/// The pieces of a line that holds nothing else, or none.
std::vector<Piece> cut(std::string_view text, int line) {
  if (is_colon_hex(text)) {
    std::string digits(text);
    std::erase(digits, ':');
    return {{.digits = digits, .line = line, .marked_hex = true, .whole = true}};
  }
  if (text.ends_with('\\')) text.remove_suffix(1);
  std::vector<Piece> pieces;
  for (std::string_view word : split(text, " \t,")) {
    const bool marked_hex = remove_hex_prefix(word);
    std::string digits(word);
    std::erase(digits, '_');
    if (!consists_of(digits, kHexDigits)) return {};
    pieces.push_back({.digits = digits, .line = line, .marked_hex = marked_hex});
  }
  return pieces;
}

/// Passing over such a line would leave a different number, or none.
bool is_damaged_number(std::string_view text) {
  std::size_t digits = 0;
  std::size_t others = 0;
  std::size_t run = 0;
  for (const char c : text) {
    if (kHexDigits.find(c) != std::string_view::npos) {
      ++digits;
      if (++run == 16) return true;
    } else {
      run = 0;
      if (c != ' ' && c != ':') ++others;
    }
  }
  return digits >= 24 && 8 * others <= digits;
}

/// The footer and the header that interrupt the longer primes of an RFC.
bool is_page_break(std::string_view text) {
  return text.starts_with("RFC ") || (text.ends_with(']') && text.find("[Page ") != text.npos);
}

class Scanner {
 public:
  void read(std::string_view text, int line) {
    text = trim(text.substr(0, std::min(text.find('#'), text.find("//"))));
    if (text.empty() || is_page_break(text)) return;
    if (!is_colon_hex(text)) text = take_label(text);
    text = bare_value(text);
    if (text.empty()) return;

    if (auto pieces = cut(text, line); !pieces.empty()) {
      add(pieces, text.back());
    } else if (standard_name(text)) {
      close_block();
      entries_.push_back({named_prime(text), "", line});
    } else if (is_damaged_number(text)) {
      throw Error(fmt::format("line {}: {} is not a decimal or hex number", line, excerpt(text)));
    } else {
      close_block();
    }
  }

  std::vector<Entry> finish() {
    close_block();
    return std::move(entries_);
  }

 private:
  std::string_view take_label(std::string_view text) {
    auto end = text.rfind('=');
    if (end == text.npos) end = text.find(':');
    if (end == text.npos || is_damaged_number(text.substr(0, end))) return text;
    // Two hex digits and a colon start a row of bytes, here a damaged one.
    if (end == 2 && text[end] == ':' && consists_of(text.substr(0, 2), kHexDigits)) return text;
    close_block();
    label_ = lower_case(trim(text.substr(0, end)));
    return trim(text.substr(end + 1));
  }

  void add(const std::vector<Piece>& pieces, char last) {
    for (const Piece& piece : pieces) {
      digits_ += piece.digits.size();
      if (continues_ && pieces.size() == 1) {
        block_.back().digits += piece.digits;
        block_.back().whole = true;
      } else {
        block_.push_back(piece);
      }
    }
    if (digits_ > kMostDigits) {
      throw Error(fmt::format("more than {} digits are too many for a modulus of at most {} bits",
                              kMostDigits, kMaxModulusBits));
    }
    continues_ = pieces.size() == 1 && (last == '\\' || last == ':');
  }

  void close_block() {
    if (continues_) {
      throw Error(fmt::format("the number on line {} is cut short: it ends in a backslash or colon",
                              block_.back().line));
    }
    for (const Entry& entry : assemble(block_))
      entries_.push_back({entry.value, label_, entry.line});
    block_.clear();
    label_.clear();
  }

  std::vector<Entry> entries_;
  std::vector<Piece> block_;  ///< The pieces since the last label or line of prose
  std::string label_;
  std::size_t digits_ = 0;
  bool continues_ = false;
};

/// Word processors and web pages paste spaces that are not ASCII.
std::string with_plain_spaces(std::string_view text) {
  constexpr std::string_view kSpaces[] = {"\xC2\xA0", "\xE2\x80\x89", "\xE2\x80\xAF"};
  constexpr std::string_view kInvisible[] = {"\xE2\x80\x8B", "\xEF\xBB\xBF", "\x1A"};
  std::string result;
  while (!text.empty()) {
    const auto starts = [&](std::string_view prefix) { return text.starts_with(prefix); };
    if (const auto* space = std::ranges::find_if(kSpaces, starts); space != std::end(kSpaces)) {
      result += ' ';
      text.remove_prefix(space->size());
    } else if (const auto* mark = std::ranges::find_if(kInvisible, starts);
               mark != std::end(kInvisible)) {
      text.remove_prefix(mark->size());
    } else {
      result += text.front();
      text.remove_prefix(1);
    }
  }
  return result;
}

}  // namespace

std::vector<Entry> find_entries(std::string_view text) {
  const std::string plain = with_plain_spaces(text);
  Scanner scanner;
  std::string_view rest = plain;
  for (int line = 1; !rest.empty(); ++line) {
    const auto end = std::min(rest.find_first_of("\r\n"), rest.size());
    scanner.read(rest.substr(0, end), line);
    rest.remove_prefix(end);
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest.size()));
  }
  return scanner.finish();
}

}  // namespace pmns::cli
