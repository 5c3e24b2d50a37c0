#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "math/lattice.hpp"
#include "residue/bases.hpp"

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

Polynomial reduced(Polynomial x, const mpz_class& phi) {
  for (mpz_class& c : x) c = detail::modulo(c, phi);
  return x;
}

Polynomial times(const Polynomial& x, const Matrix& rows) {
  Polynomial product(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (std::size_t j = 0; j < x.size(); ++j) product[j] += x[i] * rows[i][j];
  }
  return product;
}

// -rows^-1 modulo 2^128, or modulo phi if that is less.
Matrix inverse_of(const Matrix& rows, const mpz_class& phi) {
  Matrix inverse;
  for (const auto& words : detail::negated_inverse(rows)) {
    Polynomial row;
    for (const detail::Uint128 x : words) {
      row.push_back(detail::from_words(static_cast<detail::Int128>(x)));
    }
    inverse.push_back(reduced(row, phi));
  }
  return inverse;
}

// Newton's step, M' (2 + M M'), doubles the bits that are right.
Polynomial m_prime_by_newton(const System& system, const mpz_class& phi) {
  const Matrix rows = detail::rotations(system.m, system.external);
  Polynomial m_prime = inverse_of(rows, phi)[0];
  for (int bits = 128; detail::power_of_two(bits) < phi; bits *= 2) {
    Polynomial step = times(m_prime, rows);
    step[0] += 2;
    m_prime = reduced(times(step, detail::rotations(m_prime, system.external)), phi);
  }
  return m_prime;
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
  const Polynomial m_prime =
      has_bases ? detail::residue::negated_inverse_of_m(system) : m_prime_by_newton(system, phi);
  return text + fmt::format("M = {}\n# M * M_prime = -1 modulo (E, phi)\nM_prime = {}\n",
                            text_of(system.m), text_of(m_prime));
}

}  // namespace pmns::cli
