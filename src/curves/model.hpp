// The equation that the formulas see: a user's curve, or one that is isomorphic to it and cheaper.
// All of this is on public values, in plain integers.
#pragma once
#include <pmns/curves.hpp>

#include "curves/kernels.hpp"

namespace pmns::detail::curves {

struct Model {
  CurveForm form;
  mpz_class p;
  mpz_class a;
  mpz_class b_or_d;

  [[nodiscard]] Shape shape() const;
  [[nodiscard]] bool has(const mpz_class& x, const mpz_class& y) const;
};

/// The model's coordinates are the user's times these.
struct Scale {
  mpz_class x = 1;
  mpz_class y = 1;
};

Model model_of(const CurveSpec& spec);

/// Makes a = -3, or a = -1 in the Edwards form, if an isomorphism does.
Scale shorten(Model& model);

/// Section 4.3 of EdMSM: a Weierstrass curve with a point (root, 0), as an Edwards curve with
/// a = -1. The map is defined on all points of odd order.
class EdwardsMap {
 public:
  /// Empty if the curve has no such form.
  static std::optional<EdwardsMap> of(const Model& weierstrass, const mpz_class& root);

  [[nodiscard]] const Model& model() const { return model_; }
  /// Maps points that are not infinity in place, with one inversion for all.
  void forward(std::span<Point> points) const;
  [[nodiscard]] Point backward(const Point& point) const;

 private:
  EdwardsMap(Model model, mpz_class root, mpz_class s, mpz_class f);

  Model model_;
  mpz_class root_;
  mpz_class s_;  // the square root of 3 root^2 + a
  mpz_class f_;  // the factor of x that makes a = -1
};

/// Both are modulo an odd prime.
inline int legendre(const mpz_class& x, const mpz_class& p) {
  return mpz_legendre(x.get_mpz_t(), p.get_mpz_t());
}
std::optional<mpz_class> square_root(const mpz_class& x, const mpz_class& p);

}  // namespace pmns::detail::curves
