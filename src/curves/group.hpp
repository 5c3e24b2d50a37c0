// A checked curve with its arithmetic: what Curve and PreparedBases share.
#pragma once

#include "curves/maps.hpp"
#include "curves/multiply.hpp"
#include "curves/named.hpp"

namespace pmns::detail::curves {

/// Returns the spec with its coefficients reduced. Throws unless it is a curve that is not
/// singular, with a point on it, and with an order that could be right. Group::check_order does the
/// rest.
CurveSpec checked_spec(CurveSpec spec);

/// Throws unless the point is in range and on the user's curve. `what` names it in the message.
void check_on_curve(const Model& curve, const Point& point, std::string_view what);

using ByteSpan = std::span<const std::uint8_t>;

inline void check_length(std::string_view what, std::size_t found, std::size_t wanted) {
  if (found != wanted) {
    refuse("the {} must have {} bytes, not {}", what, wanted, found);
  }
}

/// Work on points takes as much stack as that modulo a number of this many limbs.
inline constexpr std::size_t kCurveStackLimbs = 128;

/// An affine point in limbs, where it may be secret. Infinity is (0, 0), or in the other forms (0,
/// 1).
struct SecretPoint {
  Limbs x;
  Limbs y;
};

/// As RFC 8032 does, in constant time.
void write_edwards(std::span<std::uint8_t> bytes, const SecretPoint& point);

class Group {
 public:
  Group(CurveSpec checked, const Arithmetic& single, const Features& features, LaneKind kind);

  /// Throws unless the generator has the order, and the curve the cofactor.
  void check_order() const;

  [[nodiscard]] const CurveSpec& spec() const { return spec_; }
  [[nodiscard]] const Law& law() const { return law_; }
  /// A multiple of the order of every point that check() allows.
  [[nodiscard]] const mpz_class& exponent() const { return exponent_; }
  /// x modulo that, or modulo the order, in as many limbs. Constant time.
  [[nodiscard]] Limbs modulo_exponent(LimbSpan x) const { return by_exponent_(x); }
  [[nodiscard]] Limbs modulo_order(LimbSpan x) const { return by_order_(x); }
  /// The same for a * b + c.
  [[nodiscard]] Limbs mul_add(LimbSpan a, LimbSpan b, LimbSpan c) const {
    Limbs sum = detail::product(a, b);
    add_to(sum, c);
    return modulo_order(sum);
  }

  /// These take and give the user's points. All but check() take only checked ones.
  void check(const Point& point, std::string_view what) const;
  [[nodiscard]] bool is_neutral(const Point& point) const;
  [[nodiscard]] Point add(const Point& a, const Point& b) const;
  [[nodiscard]] Point negated(const Point& point) const;
  /// The scalar is below exponent(), and has as many limbs.
  [[nodiscard]] SecretPoint multiply(const Point& point, LimbSpan scalar,
                                     Multiplier by = Multiplier::automatic) const;
  /// For a few points. The scalars are any integers.
  [[nodiscard]] Point sum_vartime(std::span<const Point> points,
                                  std::span<const mpz_class> scalars) const;

  /// The parts of check(), for many points.
  [[nodiscard]] const Model& curve() const { return curve_; }
  [[nodiscard]] bool needs_subgroup() const { return needs_subgroup_; }
  /// The place of the first of the model's points that is outside the subgroup, if one is.
  [[nodiscard]] std::optional<std::size_t> first_outside(const Law& law,
                                                         std::span<const Point> points) const;

  [[nodiscard]] Point to_model(const Point& point) const;
  [[nodiscard]] Point from_model(const Point& point) const;

  /// The model on lanes, for checking many points.
  [[nodiscard]] const Law& lane_law() const { return *lane_law_; }
  /// The buckets' model is edwards_map()'s if there is one. It comes on lanes, and on one.
  [[nodiscard]] const std::optional<FormMap>& edwards_map() const { return edwards_map_; }
  [[nodiscard]] const Law& bucket_law() const { return *bucket_law_; }
  [[nodiscard]] const Law& window_law() const { return window_law_ ? *window_law_ : law_; }

 private:
  [[nodiscard]] Slot base_of(const Point& point) const;
  [[nodiscard]] Slot product(const Point& point, LimbSpan scalar,
                             Multiplier by = Multiplier::automatic) const;
  [[nodiscard]] Point point_of(const Projective& point) const;
  [[nodiscard]] bool has_tables() const { return spec_.order > kLargestMultiple; }
  void check_cofactor() const;

  CurveSpec spec_;
  Model curve_;
  Model model_;
  Scale scale_;
  Scale unscale_;
  Law law_;
  std::optional<BlsStructure> bls_;
  bool needs_subgroup_;
  mpz_class exponent_;
  Divisor by_exponent_{limbs_in_place(exponent_)};
  Divisor by_order_{limbs_in_place(spec_.order)};
  Slot generator_{};  // as a base
  Lazy<FixedPoint> fixed_generator_;
  Lazy<OddMultiples> generator_multiples_;

  std::optional<FormMap> edwards_map_;
  std::shared_ptr<const Law> lane_law_;
  std::shared_ptr<const Law> bucket_law_;
  std::optional<Law> window_law_;
};

}  // namespace pmns::detail::curves

struct pmns::Curve::State : detail::curves::Group {
  State(const CurveSpec& checked, const std::optional<Parameters>& system,
        const detail::Features& features = detail::usable_features());

  std::optional<Parameters> parameters;
  bool is_ed25519;
};
