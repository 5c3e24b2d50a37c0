// The isomorphisms between the forms. All of this is on public values, in plain integers.
#pragma once
#include "curves/model.hpp"

namespace pmns::detail::curves {

/// Between a Weierstrass curve with a point (root, 0), and an Edwards curve or a quartic. It is
/// defined on all points of odd order. For the Edwards form, see section 4.3 of EdMSM.
class FormMap {
 public:
  /// Empty if that point gives no such form. An Edwards curve has a = -1 if it can.
  static std::optional<FormMap> of(const Model& weierstrass, const mpz_class& root, CurveForm form);
  /// The one that leads to this curve.
  static FormMap to(const Model& model);

  [[nodiscard]] const Model& weierstrass() const { return weierstrass_; }
  [[nodiscard]] const Model& model() const { return model_; }
  /// Maps points of odd order that are not infinity in place, with one inversion for all.
  void forward(std::span<Point> points) const;
  /// Of any point. Empty if its image is at infinity, and not neutral.
  [[nodiscard]] std::optional<Point> image(Point point) const;
  [[nodiscard]] Point backward(const Point& point) const;

 private:
  FormMap(Model weierstrass, Model model, mpz_class root, mpz_class s, mpz_class f);

  Model weierstrass_;
  Model model_;
  mpz_class root_;
  mpz_class s_;  // for the Edwards form, a square root of 3 root^2 + a
  mpz_class f_;  // a factor of x
};

}  // namespace pmns::detail::curves
