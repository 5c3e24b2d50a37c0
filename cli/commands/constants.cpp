#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "gen/flint.hpp"
#include "math/lattice.hpp"

namespace pmns::cli {
namespace {

using detail::Matrix;

std::string text_of(const Polynomial& row) {
  std::string text;
  for (const mpz_class& x : row) text += (text.empty() ? "" : ", ") + x.get_str();
  return "[" + text + "]";
}

std::string text_of(const Matrix& rows) {
  std::string text = "[\n";
  for (const Polynomial& row : rows) text += "  " + text_of(row) + ",\n";
  return text + "]";
}

// -rows^-1 modulo phi, which divides 2^128.
Matrix inverse_of(const Matrix& rows, const mpz_class& phi) {
  Matrix inverse;
  for (const auto& words : detail::negated_inverse(rows)) {
    Polynomial& row = inverse.emplace_back();
    for (const detail::Uint128 x : words) {
      row.push_back(detail::modulo(detail::from_words(static_cast<detail::Int128>(x)), phi));
    }
  }
  return inverse;
}

// FLINT gives s E + t M / content = their resultant, and that and the content are prime to phi.
Polynomial negated_inverse_of_m(const System& system, const mpz_class& phi) {
  detail::FlintInteger content(0), resultant(0);
  detail::FlintPolynomial e(system.external), m(system.m), s(Polynomial{}), t(Polynomial{});
  fmpz_poly_content(content.get(), m.get());
  fmpz_poly_scalar_divexact_fmpz(m.get(), m.get(), content.get());
  fmpz_poly_xgcd(resultant.get(), s.get(), t.get(), e.get(), m.get());
  fmpz_mul(resultant.get(), resultant.get(), content.get());
  const mpz_class factor = -detail::inverse_modulo(detail::to_mpz(resultant.get()), phi);
  Polynomial inverse = detail::to_polynomial(t.get());
  inverse.resize(system.m.size());
  for (mpz_class& c : inverse) c = detail::modulo(c * factor, phi);
  return inverse;
}

}  // namespace

std::string list_constants(const Parameters& parameters) {
  const System& system = parameters.system();
  const mpz_class phi = parameters.phi();
  const bool has_bases = !system.bases[0].empty();
  std::string text = "# Coefficients are listed from the lowest degree.\n";
  if (system.composite) text += "# Keep these values secret, as they can reveal the factors.\n";
  text += fmt::format("p = {}\nn = {}\ngamma = {}\nrho = {}\ndelta = {}\nphi = {}\nE = {}\n",
                      system.modulus.get_str(), parameters.n(), system.gamma.get_str(),
                      system.rho.get_str(), system.delta,
                      has_bases ? phi.get_str() : fmt::format("2**{}", parameters.phi_bits()),
                      text_of(system.external));
  if (!system.basis.empty()) {
    return text + fmt::format("G = {}\n# G * G_prime = -1 modulo phi\nG_prime = {}\n",
                              text_of(system.basis), text_of(inverse_of(system.basis, phi)));
  }
  if (has_bases) {
    text += fmt::format("first_base = {}\nsecond_base = {}\n", text_of(system.bases[0]),
                        text_of(system.bases[1]));
  }
  return text + fmt::format("M = {}\n# M * M_prime = -1 modulo (E, phi)\nM_prime = {}\n",
                            text_of(system.m), text_of(negated_inverse_of_m(system, phi)));
}

}  // namespace pmns::cli
