#include "parameters/checksum.hpp"

#include <cstdint>

#include "support/format.hpp"

namespace pmns::detail {
namespace {

std::string in_quotes(std::string_view text) { return formatted("\"{}\"", text); }

std::string spelled(bool flag) { return flag ? "true" : "false"; }

std::string spelled(int x) { return std::to_string(x); }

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

/// 64-bit FNV-1a
class Hash {
 public:
  void add(std::string_view bytes) {
    for (const char c : bytes) state_ = (state_ ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  }
  void add(std::string_view key, std::string_view value) {
    add(formatted("  \"{}\": {},\n", key, value));
  }
  [[nodiscard]] std::string digits() const { return formatted("{:016x}", state_); }

 private:
  std::uint64_t state_ = 0xcbf29ce484222325;
};

}  // namespace

std::string version_1_checksum(const System& system) {
  Hash hash;
  hash.add("{\n");
  hash.add("format", in_quotes("pmns-parameters"));
  hash.add("version", spelled(1));
  hash.add("method", in_quotes(to_string(system.method)));
  hash.add("automatic", spelled(system.automatic));
  hash.add("modulus", spelled(system.modulus));
  hash.add("composite", spelled(system.composite));
  hash.add("n", spelled(static_cast<int>(system.external.size()) - 1));
  hash.add("external", in_quotes(formula(system.external)));
  hash.add("gamma", spelled(system.gamma));
  hash.add("rho", spelled(system.rho));
  hash.add("delta", spelled(system.delta));
  if (system.shape.digits != 0) {
    hash.add("digits", spelled(system.shape.digits));
    hash.add("digit_bits", spelled(system.shape.digit_bits));
    hash.add("phi_digits", spelled(system.shape.phi_digits));
  }
  if (!system.bases[0].empty()) {
    hash.add("first_base", spelled(system.bases[0]));
    hash.add("second_base", spelled(system.bases[1]));
  }
  if (system.basis.empty()) {
    hash.add("m", spelled(system.m));
  } else {
    hash.add("basis", spelled(system.basis));
  }
  return hash.digits();
}

}  // namespace pmns::detail
