#include "cli/commands/constants.hpp"

#include <fmt/format.h>

#include "math/lattice.hpp"
#include "parameters/registry.hpp"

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

Polynomial reduced(Polynomial x, int bits) {
  for (mpz_class& c : x) c = detail::modulo(c, detail::power_of_two(bits));
  return x;
}

Polynomial times(const Polynomial& x, const Matrix& rows) {
  Polynomial product(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (std::size_t j = 0; j < x.size(); ++j) product[j] += x[i] * rows[i][j];
  }
  return product;
}

}  // namespace

std::string list_constants(const Parameters& parameters) {
  const System& system = parameters.system();
  const int phi_bits = parameters.phi_bits();
  const detail::Zeros zeros = detail::pmns_method(system.method).zeros;
  const Matrix rows = detail::zeros_of(system, zeros);
  Matrix inverse;
  for (const auto& words : detail::negated_inverse(rows)) {
    Polynomial row;
    for (const detail::Uint128 x : words) {
      row.push_back(detail::from_words(static_cast<detail::Int128>(x)));
    }
    inverse.push_back(reduced(row, phi_bits));
  }

  std::string text = "# Coefficients are listed from the lowest degree.\n";
  if (system.composite) text += "# Keep these values secret, as they can reveal the factors.\n";
  text += fmt::format("p = {}\nn = {}\ngamma = {}\nrho = {}\ndelta = {}\nphi = 2**{}\nE = {}\n",
                      system.modulus.get_str(), parameters.n(), system.gamma.get_str(),
                      system.rho.get_str(), system.delta, phi_bits, text_of(system.external));
  if (zeros == detail::Zeros::basis) {
    return text + fmt::format("G = {}\n# G * G_prime = -1 modulo phi\nG_prime = {}\n",
                              text_of(rows), text_of(inverse));
  }
  // Newton's step, M' (2 + M M'), doubles the bits that are right.
  Polynomial m_prime = inverse[0];
  for (int bits = 128; bits < phi_bits; bits *= 2) {
    Polynomial step = times(m_prime, rows);
    step[0] += 2;
    m_prime = reduced(times(step, detail::rotations(m_prime, system.external)), phi_bits);
  }
  return text + fmt::format("M = {}\n# M * M_prime = -1 modulo (E, phi)\nM_prime = {}\n",
                            text_of(system.m), text_of(m_prime));
}

}  // namespace pmns::cli
