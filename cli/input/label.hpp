#pragma once
#include <initializer_list>
#include <string>
#include <string_view>

namespace pmns::cli {

/// What stands before a value and an equals sign or a colon.
struct Label {
  std::string text{};
  bool assigns = false;  ///< By an equals sign

  /// Whether it has one of these words, in any case. Digits part words, so "prime2" has "prime".
  [[nodiscard]] bool mentions(std::initializer_list<std::string_view> words) const;

  /// Its last word is p, n, prime, mod or modulus.
  [[nodiscard]] bool names_modulus() const;

  /// It names a value that openssl and the RFCs print beside a modulus.
  [[nodiscard]] bool names_companion() const;

  /// What a later expression calls the value: p, for "static BigInteger p" or "the value of p is".
  [[nodiscard]] std::string variable() const;
};

}  // namespace pmns::cli
