// The whole grammar of a modulus. An input is a file, unless it starts with one of four prefixes.
#include "cli/input/modulus.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <iostream>
#include <optional>
#include <pmns/error.hpp>

#include "support/text.hpp"
#include "tests/fuzz/spelling.hpp"

namespace pmns::fuzz {
namespace {

using Value = std::optional<mpz_class>;

mpz_class product_of(const std::vector<mpz_class>& factors) {
  mpz_class product = 1;
  for (const mpz_class& factor : factors) product *= factor;
  return product;
}

void require(bool holds, const char* claim, std::string_view text) {
  if (holds) return;
  std::cerr << "It is false that " << claim << ":\n" << text << '\n';
  std::abort();
}

template <class Read>
Value value_of(std::string_view text, Read read) {
  const std::clock_t start = std::clock();
  Value value;
  try {
    const cli::Modulus modulus = read(std::string(text));
    require(
        mpz_divisible_p(modulus.value.get_mpz_t(), product_of(modulus.factors).get_mpz_t()) != 0,
        "the factors divide the modulus", text);
    value = modulus.value;
  } catch (const Error& error) {
    require(*error.what() != '\0', "a refusal has a message", text);
  }
  require(std::clock() - start < 5 * CLOCKS_PER_SEC, "this is read quickly", text);
  return value;
}

Value from_file(std::string_view bytes) {
  return value_of(bytes, [](const std::string& text) { return cli::parse_modulus_file(text); });
}

Value from_argument(std::string_view argument) {
  return value_of(argument, [](const std::string& text) { return cli::read_modulus(text); });
}

void check_file(std::string_view bytes) {
  const Value value = from_file(bytes);
  if (value) {
    require(from_file("0x" + value->get_str(16)) == value, "the value reads back", bytes);
  }
  if (std::ranges::all_of(bytes, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); })) {
    require(from_file(encoded(bytes, static_cast<int>(bytes.size() % kEncodings))) == value,
            "the encoding changes nothing", bytes);
  }
}

// The fuzzer must not wander through this machine's files.
bool names_a_file(std::string_view argument) {
  std::error_code failure;
  return argument == "-" || std::filesystem::exists(argument, failure);
}

void check_argument(std::string_view argument) {
  if (names_a_file(argument)) return;
  const Value value = from_argument(argument);
  const Value in_file = value ? from_file(argument) : std::nullopt;
  require(!in_file || in_file == value, "an argument and a file agree", argument);
}

void check_factors(std::string_view list) {
  const auto items = detail::split(list, ",");
  if (std::ranges::any_of(items, [](auto item) { return names_a_file(detail::trim(item)); }))
    return;
  const Value product = value_of(list, [](const std::string& text) {
    return cli::Modulus{.value = product_of(cli::read_factors(text))};
  });
  if (!product) return;
  mpz_class expected = 1;
  for (const std::string_view item : items) expected *= from_argument(detail::trim(item)).value();
  require(product == expected, "the factors multiply to the product of the items", list);
}

void check(std::string_view input) {
  const auto take = [&](std::string_view prefix) {
    const bool found = input.starts_with(prefix);
    if (found) input.remove_prefix(prefix.size());
    return found;
  };
  if (take("--modulus ")) {
    check_argument(input.substr(0, input.find('\0')));
  } else if (take("--factors ")) {
    check_factors(input.substr(0, input.find('\0')));
  } else if (take("spell expression ")) {
    const Spelling spelling = spell_expression(input);
    require(from_argument(spelling.text) == spelling.value, "GMP agrees", spelling.text);
  } else if (take("spell file ")) {
    const Spelling spelling = spell_file(input);
    const Value value = from_file(spelling.text);
    require(value ? value == spelling.value : spelling.could_be_list(), "GMP agrees",
            spelling.text);
  } else {
    check_file(input);
  }
}

}  // namespace
}  // namespace pmns::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  pmns::fuzz::check({reinterpret_cast<const char*>(data), size});
  return 0;
}
