// The textbook's affine formulas on GMP's integers, and the curves that the tests define.
#pragma once
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <ostream>
#include <pmns/curves.hpp>

#include "support/integers.hpp"

namespace pmns {

inline void PrintTo(const Point& point, std::ostream* out) {
  *out << (point.infinity ? "infinity" : point.x.get_str() + ", " + point.y.get_str());
}

}  // namespace pmns

namespace pmns::test {

using detail::modulo;
using testing::HasSubstr;

using Bytes = std::vector<std::uint8_t>;

inline Bytes bytes_of(const mpz_class& x, std::size_t length) {
  Bytes bytes(length);
  mpz_export(bytes.data() + length - mpz_sizeinbase(x.get_mpz_t(), 256), nullptr, 1, 1, 0, 0,
             x.get_mpz_t());
  return bytes;
}

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

inline const Point kInfinity{.infinity = true};

inline mpz_class seeded_below(const mpz_class& limit) {
  static gmp_randclass generator(gmp_randinit_lc_2exp_size, 128);
  return generator.get_z_range(limit);
}

inline std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

inline Point plain_add(const CurveSpec& c, const Point& u, const Point& v) {
  if (u.infinity) return v;
  if (v.infinity) return u;
  const auto over = [&](const mpz_class& top, mpz_class bottom) {
    EXPECT_NE(mpz_invert(bottom.get_mpz_t(), bottom.get_mpz_t(), c.p.get_mpz_t()), 0);
    return modulo(top * bottom, c.p);
  };
  if (c.form == CurveForm::edwards) {
    const mpz_class t = c.d * u.x * v.x % c.p * u.y * v.y % c.p;
    const Point sum{over(u.x * v.y + u.y * v.x, 1 + t), over(u.y * v.y - c.a * u.x * v.x, 1 - t)};
    return sum == Point{0, 1} ? kInfinity : sum;
  }
  if (c.form == CurveForm::jacobi_quartic) {
    const mpz_class xx = u.x * v.x, t = c.d * xx * xx % c.p;
    const Point sum{
        over(u.x * v.y + u.y * v.x, 1 - t),
        over((u.y * v.y + 2 * c.a * xx) * (1 + t) + 2 * c.d * xx * (u.x * u.x + v.x * v.x),
             (1 - t) * (1 - t))};
    return sum == Point{0, 1} ? kInfinity : sum;
  }
  if (u.x == v.x && (u.y + v.y) % c.p == 0) return kInfinity;
  const mpz_class slope = u == v ? over(3 * u.x * u.x + c.a, 2 * u.y) : over(v.y - u.y, v.x - u.x);
  const mpz_class x = modulo(slope * slope - u.x - v.x, c.p);
  return {x, modulo(slope * (u.x - x) - u.y, c.p)};
}

inline Point plain_mul(const CurveSpec& c, const Point& point, const mpz_class& scalar) {
  const mpz_class k = modulo(scalar, c.order * c.cofactor);
  Point sum = kInfinity;
  for (int bit = detail::bit_length(k); bit-- > 0;) {
    sum = plain_add(c, sum, sum);
    if (mpz_tstbit(k.get_mpz_t(), detail::index(bit)) != 0) sum = plain_add(c, sum, point);
  }
  return sum;
}

/// Every affine point of a small curve, but the neutral (0, 1).
inline std::vector<Point> all_points(const CurveSpec& c) {
  const long p = c.p.get_si(), a = c.a.get_si(), b = c.b.get_si(), d = c.d.get_si();
  std::vector<Point> points;
  for (long x = 0; x < p; ++x) {
    for (long y = 0; y < p; ++y) {
      const bool on =
          c.form == CurveForm::weierstrass ? (y * y - x * x * x - a * x - b) % p == 0
          : c.form == CurveForm::edwards
              ? (a * x * x + y * y - 1 - d * x * x * y * y) % p == 0 && y != 1
              : ((d * x * x + 2 * a) * x * x + 1 - y * y) % p == 0 && (x != 0 || y != 1);
      if (on) points.push_back({x, y});
    }
  }
  return points;
}

// The constants of these are from RFC 8032, and from SEC 2.
inline CurveSpec ed25519() {
  const mpz_class p = (mpz_class(1) << 255) - 19;
  return {
      .form = CurveForm::edwards,
      .p = p,
      .a = -1,
      .d = -121665 * detail::power_mod(121666, p - 2, p),
      .generator = {mpz_class("0x216936d3cd6e53fec0a4e231fdd6dc5c692cc7609525a7b2c9562d608f25d51a"),
                    mpz_class(
                        "0x6666666666666666666666666666666666666666666666666666666666666658")},
      .order = (mpz_class(1) << 252) + mpz_class("27742317777372353535851937790883648493"),
      .cofactor = 8};
}

/// Its a = 1 cannot be made -1.
inline CurveSpec ed448() {
  return {.form = CurveForm::edwards,
          .p = (mpz_class(1) << 448) - (mpz_class(1) << 224) - 1,
          .a = 1,
          .d = -39081,
          .generator = {mpz_class("0x4f1970c66bed0ded221d15a622bf36da9e146570470f1767ea6de324"
                                  "a3d3a46412ae1af72ab66511433b80e18b00938e2626a82bc70cc05e"),
                        mpz_class("0x693f46716eb6bc248876203756c9c7624bea73736ca3984087789c1e"
                                  "05a0c2d73ad3ff1ce67c39c4fdbd132c4ed7c8ad9808795bf230fa14")},
          .order = (mpz_class(1) << 446) -
                   mpz_class("0x8335dc163bb124b65129c96fde933d8d723a70aadc873d6d54a7bb0d"),
          .cofactor = 4};
}

/// A general a, and a cofactor.
inline CurveSpec secp128r2() {
  return {.p = mpz_class("0xfffffffdffffffffffffffffffffffff"),
          .a = mpz_class("0xd6031998d1b3bbfebf59cc9bbff9aee1"),
          .b = mpz_class("0x5eeefca380d02919dc2c6558bb6d8a5d"),
          .generator = {mpz_class("0x7b6aa5d85e572983e6fb32a7cdebc140"),
                        mpz_class("0x27b6916a894d3aee7106fe805fc34b44")},
          .order = mpz_class("0x3fffffff7fffffffbe0024720613b5a3"),
          .cofactor = 4};
}

/// y^2 = x^3 + x has p + 1 points if p = 3 modulo 4. This p has the most bits allowed.
inline CurveSpec largest_curve() {
  CurveSpec c{.a = 1, .order = (mpz_class(1) << 61) - 1, .cofactor = mpz_class(1) << 706};
  const auto prime = [&] { return c.p = c.order * c.cofactor - 1; };
  while (!detail::is_prime(prime())) c.cofactor += 4;
  for (mpz_class x = 2;; ++x) {
    const mpz_class y = detail::power_mod(x * x * x + x, (c.p + 1) / 4, c.p);
    if ((y * y - x * x * x - x) % c.p != 0) continue;
    c.generator = plain_mul(c, {x, y}, c.cofactor);
    return c;
  }
}

inline CurveSpec spec_of(const std::string& name) {
  if (name == "quartic25519")
    return CurveMap(Curve("ed25519"), CurveForm::jacobi_quartic).target().spec();
  if (name == "quartic377")
    return CurveMap(Curve("bls12-377"), CurveForm::jacobi_quartic).target().spec();
  if (name == "ed448") return ed448();
  if (name == "secp128r2") return secp128r2();
  if (name == "largest") return largest_curve();
  return Curve(name).spec();
}

inline std::vector<std::string> test_curves() {
  std::vector<std::string> names = curve_names();
  names.insert(names.end(), {"quartic25519", "quartic377", "ed448", "secp128r2", "largest"});
  return names;
}

inline const auto kCurveName = [](const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::erase(name, '-');
  return name;
};

}  // namespace pmns::test
