// What makes a curve, and a point, fit for the formulas.
#include <pmns/primes.hpp>

#include "curves/group.hpp"
#include "simd/rounding.hpp"
#include "support/watch.hpp"

namespace pmns::detail::curves {
namespace {

// Doubles and adds on a chain, for each lane. If the point has an odd order above the scalar,
// nothing fails. Otherwise the result is right, or has Z = 0.
void chain_multiple(const Law& law, Word* chain, const Word* base, const mpz_class& scalar) {
  law.chain_start(chain, base);
  int owed = 0;
  for (int bit = bit_length(scalar) - 1; bit-- > 0;) {
    ++owed;
    if (mpz_tstbit(scalar.get_mpz_t(), index(bit)) == 0) continue;
    law.chain_twice(chain, owed);
    law.chain_add(chain, base);
    owed = 0;
  }
  if (owed > 0) law.chain_twice(chain, owed);
  law.chain_end(chain);
}

void check_equation(const CurveSpec& spec) {
  if (spec.form == CurveForm::weierstrass) {
    if (spec.d != 0) throw Error("a Weierstrass curve has a and b, but no d");
    if ((4 * spec.a * spec.a * spec.a + 27 * spec.b * spec.b) % spec.p == 0) {
      throw Error("the curve is singular: 4a^3 + 27b^2 = 0");
    }
  } else {
    const bool edwards = spec.form == CurveForm::edwards;
    if (spec.b != 0)
      refuse("{} has a and d, but no b", edwards ? "an Edwards curve" : "a Jacobi quartic");
    if (edwards && (spec.a == 0 || spec.d == 0 || spec.a == spec.d)) {
      throw Error("the curve is singular: a and d must differ, and neither may be 0");
    }
    if (!edwards && spec.d * (spec.a * spec.a - spec.d) % spec.p == 0) {
      throw Error("the curve is singular: d may be neither 0 nor a^2");
    }
  }
}

}  // namespace

CurveSpec checked_spec(CurveSpec spec) {
  to_string(spec.form);
  if (bit_length(spec.p) > kMaxCurveBits) {
    refuse("p has {} bits, and a curve's may have {}", bit_length(spec.p), kMaxCurveBits);
  }
  if (spec.p <= 3 || !is_probable_prime(spec.p)) throw Error("p must be a prime above 3");
  for (mpz_class* coefficient : {&spec.a, &spec.b, &spec.d}) {
    *coefficient = modulo(*coefficient, spec.p);
  }
  check_equation(spec);
  const Point& generator = spec.generator;
  if (generator.infinity ||
      (has_affine_neutral(spec.form) && generator.x == 0 && generator.y == 1)) {
    throw Error("the generator is the neutral point");
  }
  check_on_curve(model_of(spec), generator, "the generator");
  if (spec.order < 3) throw Error("the order must be an odd prime");
  if (spec.cofactor < 1) throw Error("the cofactor must be positive");
  const auto fits = [&](const mpz_class& count) {
    return (count - spec.p - 1) * (count - spec.p - 1) <= 4 * spec.p;
  };
  if (spec.order > 2 * spec.p || spec.cofactor > spec.p || !fits(spec.order * spec.cofactor)) {
    throw Error("the order or the cofactor is wrong: their product is outside Hasse's interval");
  }
  if (!is_probable_prime(spec.order)) throw Error("the order must be an odd prime");
  return spec;
}

void check_on_curve(const Model& curve, const Point& point, std::string_view what) {
  if (point.infinity) return;
  if (point.x < 0 || point.x >= curve.p || point.y < 0 || point.y >= curve.p) {
    refuse("{} is out of range: its coordinates must be in [0, p)", what);
  }
  if (!curve.has(point.x, point.y)) refuse("{} is not on the curve", what);
}

void Group::check(const Point& point, std::string_view what) const {
  check_on_curve(curve_, point, what);
  if (!needs_subgroup_ || is_neutral(point) || point == spec_.generator) return;
  const Point mapped = to_model(point);
  if (first_outside(law_, {&mapped, 1})) {
    refuse("{} is outside the generator's subgroup", what);
  }
}

// Tests (order - 1) P = -P, or the shorter equation of a BLS curve.
std::optional<std::size_t> Group::first_outside(const Law& law,
                                                std::span<const Point> points) const {
  const DefaultRounding rounding;
  const mpz_class scalar = bls_ ? bls_->seed_squared : spec_.order - 1;
  const bool negates_x = has_affine_neutral(spec_.form);
  const mpz_class x_factor = bls_ ? bls_->beta : mpz_class(negates_x ? -1 : 1);
  const int y_factor = negates_x ? 1 : -1;
  Buffer base(law.base_words());
  Buffer chain(law.point_words());
  for (std::size_t first = 0; first < points.size(); first += law.lanes()) {
    checkpoint();
    const auto some = points.subspan(first, std::min(law.lanes(), points.size() - first));
    law.load_bases(base.data(), some);
    chain_multiple(law, chain.data(), base.data(), scalar);
    const std::vector<Projective> multiples = law.decode_points(chain.data());
    for (std::size_t lane = 0; lane < some.size(); ++lane) {
      const Projective& found = multiples[lane];
      if (found.z == 0 || (found.x - x_factor * some[lane].x * found.z) % spec_.p != 0 ||
          (found.y - y_factor * some[lane].y * found.z) % spec_.p != 0) {
        return first + lane;
      }
    }
  }
  return std::nullopt;
}

void Group::check_order() const {
  const Point generator = to_model(spec_.generator);
  if (first_outside(law_, {&generator, 1})) {
    throw Error("the order is wrong: that multiple of the generator is not neutral");
  }
  if (needs_subgroup_) check_cofactor();
}

// A small order does not settle the cofactor. Nothing then relies on it, but a wrong one shows on
// nearly every point.
void Group::check_cofactor() const {
  constexpr int kTrials = 24;
  for (int x = 1; x <= kTrials && x < spec_.p; ++x) {
    const auto y = square_root(model_.y_squared(x), law_.backend());
    if (!y) continue;
    const Point point{x, *y};
    Slot base{};
    Slot chain{};
    law_.load_bases(base.data(), {&point, 1});
    chain_multiple(law_, chain.data(), base.data(), spec_.order * spec_.cofactor);
    const Projective multiple = law_.decode_point(chain.data());
    if (multiple.z != 0 && !law_.affine(multiple).infinity) {
      throw Error("the cofactor is wrong: the curve does not have cofactor * order points");
    }
  }
}

}  // namespace pmns::detail::curves
