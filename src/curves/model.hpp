// The equation that the formulas see: a user's curve, or one that is isomorphic to it and cheaper.
// All of this is on public values, in plain integers.
#pragma once
#include <pmns/curves.hpp>

#include "backend/backend.hpp"
#include "curves/kernels.hpp"

namespace pmns::detail::curves {

/// Whether the neutral point is (0, 1), and the opposite of (x, y) is (-x, y).
inline bool has_affine_neutral(CurveForm form) { return form != CurveForm::weierstrass; }

struct Model {
  CurveForm form;
  mpz_class p;
  mpz_class a;
  mpz_class b_or_d;

  [[nodiscard]] Shape shape() const;
  [[nodiscard]] bool has(const mpz_class& x, const mpz_class& y) const;
  /// The square of y at this x, as a fraction.
  [[nodiscard]] std::pair<mpz_class, mpz_class> y_squared(const mpz_class& x) const;
};

/// The model's coordinates are the user's times these.
struct Scale {
  mpz_class x = 1;
  mpz_class y = 1;
};

Model model_of(const CurveSpec& spec);

/// Makes a = -3, or a = -1 in the Edwards form, or d = 1 in a quartic, if an isomorphism does.
Scale shorten(Model& model);

/// Both are modulo an odd prime.
inline int legendre(const mpz_class& x, const mpz_class& p) {
  return mpz_legendre(x.get_mpz_t(), p.get_mpz_t());
}
std::optional<mpz_class> square_root(const mpz_class& x, const mpz_class& p);
/// The smaller root of a fraction, in a field of one lane. Empty too if its denominator is zero.
std::optional<mpz_class> square_root(const std::pair<mpz_class, mpz_class>& x,
                                     const Backend& field);

}  // namespace pmns::detail::curves
