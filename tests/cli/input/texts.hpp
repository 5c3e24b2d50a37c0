// What the tests of modulus files share.
#pragma once
#include <gmock/gmock.h>

#include <pmns/error.hpp>
#include <pmns/primes.hpp>

#include "cli/input/modulus.hpp"

namespace pmns::cli {

using testing::ElementsAre;
using testing::HasSubstr;

/// The text in pieces of `width`, with `separator` between them.
inline std::string cut(const std::string& text, std::size_t width, const std::string& separator) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); i += width) {
    result += (i == 0 ? "" : separator) + text.substr(i, width);
  }
  return result;
}

inline std::string as_in_an_rfc(const mpz_class& x) {
  return "      " + cut(cut(x.get_str(-16), 8, " "), 54, "\n      ") + "\n";
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != text.npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// The ways in which editors and other systems save the same ASCII text.
inline std::vector<std::string> resaved(const std::string& text) {
  std::string little;
  std::string big;
  for (const char c : text) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  return {text,
          "\xEF\xBB\xBF" + text,
          "\xFF\xFE" + little,
          "\xFE\xFF" + big,
          replaced(text, "\n", "\r\n"),
          replaced(text, "\n", "\r"),
          "\n" + replaced(text, "\n", "\n\n"),
          replaced(text, "\n", " \t\n\t"),
          replaced(text, "\n", "\n\xC2\xA0")};
}

inline void expect_exactly(const std::string& bytes, const mpz_class& value) {
  try {
    EXPECT_EQ(parse_modulus_file(bytes).value, value) << bytes;
  } catch (const Error& error) {
    ADD_FAILURE() << error.what() << "\n" << bytes;
  }
}

inline void expect_read_as(const std::string& text, const mpz_class& value) {
  for (const std::string& bytes : resaved(text)) expect_exactly(bytes, value);
}

template <class Read>
std::string message_of(Read read) {
  try {
    read();
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

inline void expect_refused(const std::string& bytes, const std::string& cause) {
  EXPECT_THAT(message_of([&] { parse_modulus_file(bytes); }), HasSubstr(cause)) << bytes;
}

}  // namespace pmns::cli
