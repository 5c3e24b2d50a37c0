#include "parameters/version_1.hpp"

#include <cstdint>

#include "support/text.hpp"

namespace pmns::detail {
namespace {

std::string in_quotes(std::string_view text) { return formatted("\"{}\"", text); }

std::string spelled(const mpz_class& x) {
  return formatted("\"{}0x{}\"", x < 0 ? "-" : "", mpz_class(abs(x)).get_str(16));
}

std::string spelled(const Polynomial& row) {
  std::string text;
  for (const mpz_class& x : row) text.append(text.empty() ? "" : ", ").append(spelled(x));
  return formatted("[{}]", text);
}

std::string spelled(const std::vector<Polynomial>& rows) {
  std::string text;
  for (const Polynomial& row : rows)
    text.append(text.empty() ? "" : ",\n    ").append(spelled(row));
  return formatted("[\n    {}\n  ]", text);
}

/// For a monic E.
std::string formula(const Polynomial& external) {
  std::string text;
  for (std::size_t i = external.size(); i-- > 0;) {
    if (external[i] == 0) continue;
    const mpz_class size = abs(external[i]);
    if (!text.empty()) text += external[i] < 0 ? " - " : " + ";
    if (size != 1 || i == 0) text += size.get_str();
    if (i > 0) text += i == 1 ? "X" : formatted("X^{}", i);
  }
  return text;
}

/// All that comes before the checksum.
std::string lines_of(const System& system) {
  std::string text = "{\n";
  const auto put = [&](std::string_view key, const auto& value) {
    text += formatted("  \"{}\": {},\n", key, value);
  };
  put("format", in_quotes(kParameterFormat));
  put("version", 1);
  put("method", in_quotes(to_string(system.method)));
  put("automatic", system.automatic);
  put("modulus", spelled(system.modulus));
  put("composite", system.composite);
  put("n", std::ssize(system.external) - 1);
  put("external", in_quotes(formula(system.external)));
  put("gamma", spelled(system.gamma));
  put("rho", spelled(system.rho));
  put("delta", system.delta);
  if (system.shape.digits != 0) {
    put("digits", system.shape.digits);
    put("digit_bits", system.shape.digit_bits);
    put("phi_digits", system.shape.phi_digits);
  }
  if (!system.bases[0].empty()) {
    put("first_base", spelled(system.bases[0]));
    put("second_base", spelled(system.bases[1]));
  }
  if (system.basis.empty()) {
    put("m", spelled(system.m));
  } else {
    put("basis", spelled(system.basis));
  }
  return text;
}

}  // namespace

std::string version_1_text(const System& system) {
  return formatted("{}  \"checksum\": \"{}\"\n}}\n", lines_of(system), version_1_checksum(system));
}

// 64-bit FNV-1a
std::string version_1_checksum(const System& system) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : lines_of(system))
    hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return formatted("{:016x}", hash);
}

}  // namespace pmns::detail
