// One step of the x-only Montgomery ladder on y^2 = x^3 + A x^2 + x, as in RFC 7748 but from a
// projective point. F is pmns::Field, or the benchmark's GMP of the same shape.
#pragma once
#include <array>
#include <cstdint>

namespace example {

/// For A = 486662, this is (A - 2) / 4.
inline constexpr std::int64_t kA24 = 121665;

template <class Element>
class Ladder {
 public:
  /// The step keeps the difference of its two points at (x : z).
  Ladder(const Element& x, const Element& z) : x_(x), z_(z) { spare_.fill(x); }

  /// After an exchange if `swap` holds, (P, Q) becomes (2P, P + Q). Each is an x and a z.
  template <class F, class Points>
  void step(const F& f, Points& points, bool swap) {
    Element &px = points[0], &pz = points[1], &qx = points[2], &qz = points[3];
    auto& [a, b, c, d] = spare_;
    f.swap(swap, px, qx);
    f.swap(swap, pz, qz);
    f.add(a, px, pz);
    f.sub(b, px, pz);
    f.add(c, qx, qz);
    f.sub(d, qx, qz);
    f.mul(d, d, a);
    f.mul(c, c, b);
    f.add(qx, d, c);
    f.sub(qz, d, c);
    f.sqr(qx, qx);
    f.sqr(qz, qz);
    f.mul(qx, qx, z_);
    f.mul(qz, qz, x_);
    f.sqr(a, a);
    f.sqr(b, b);
    f.mul(px, a, b);
    f.sub(c, a, b);
    f.mul_int(d, c, kA24);
    f.add(b, a, d);
    f.mul(pz, c, b);
  }

 private:
  Element x_, z_;
  std::array<Element, 4> spare_;
};

}  // namespace example
