// The butterflies of the rows' own transforms, on Radix vectors with the twiddles w to w^(Radix-1).
// docs/internals/twin.md bounds their rounding errors: change both or neither.
#pragma once
#include "fft/butterflies.hpp"

namespace pmns::detail::PMNS_TARGET {

template <int Radix>
class Butterfly {
 public:
  static PMNS_INLINE void forward(Complex* z, const Complex* twiddles) {
    sums<false>(z,
                [w = reinterpret_cast<const Twiddle*>(twiddles)](int k)
                    PMNS_LAMBDA -> const Twiddle& { return w[k - 1]; });
  }

  /// Leaves Radix times what `forward` was given. It reads the same table.
  static PMNS_INLINE void inverse(Complex* z, const Complex* twiddles) {
    sums<true>(z, [](int) PMNS_LAMBDA { return Unit{}; });
    PMNS_UNROLL
    for (int k = 1; k < Radix; ++k) {
      z[k] = turned(z[k], reinterpret_cast<const Conjugate*>(twiddles)[k - 1]);
    }
  }

 private:
  // The Fourier transform of the z[k] w(k). Radix 4 leaves its result in the order of the factors,
  // which later passes need, and its inverse takes it so.
  template <bool Inverse, class Twiddles>
  static PMNS_INLINE void sums(Complex* z, Twiddles w) {
    if constexpr (Radix == 2) {
      butterfly(z[0], z[1], w(1));
    } else if constexpr (Radix == 3) {
      z[1] = turned(z[1], w(1));
      butterfly(z[1], z[2], w(2));
      finish_three<Inverse>(z[0], z[1], z[2]);
    } else if constexpr (Radix == 4) {
      butterfly<Inverse>(z[0], z[Inverse ? 2 : 1], z[Inverse ? 1 : 2], z[3], w(1), w(2), w(3));
    } else if constexpr (Radix == 6) {
      six<Inverse>(z, w);
    } else {
      eight<Inverse>(z, w);
    }
  }

  // The transform of a, y and z, from b = y + z and c = y - z.
  template <bool Inverse>
  static PMNS_INLINE void finish_three(Complex& a, Complex& b, Complex& c) {
    constexpr double kSin60 = 0.86602540378443864676372317;
    const Complex middle = {mul_sub(b.re, splat(0.5), a.re), mul_sub(b.im, splat(0.5), a.im)};
    const Reals sine = splat(Inverse ? -kSin60 : kSin60);
    a = a + b;
    b = {mul_sub(c.im, sine, middle.re), mul_add(c.re, sine, middle.im)};
    c = {mul_add(c.im, sine, middle.re), mul_sub(c.re, sine, middle.im)};
  }

  // Good's prime-factor form, which has no twiddles between radix 2 and radix 3.
  template <bool Inverse, class Twiddles>
  static PMNS_INLINE void six(Complex* z, Twiddles w) {
    z[2] = turned(z[2], w(2));
    z[4] = turned(z[4], w(4));
    butterfly(z[0], z[3], w(3));
    butterfly(z[2], z[5], w(5));
    butterfly(z[4], z[1], w(1));
    add_and_subtract(z[2], z[4]);
    add_and_subtract(z[5], z[1]);
    finish_three<!Inverse>(z[0], z[2], z[4]);
    finish_three<!Inverse>(z[3], z[5], z[1]);
  }

  // Radix 4 on the even points and on the odd ones, and then a stage with the eighth roots of 1.
  template <bool Inverse, class Twiddles>
  static PMNS_INLINE void eight(Complex* z, Twiddles w) {
    z[1] = turned(z[1], w(1));
    butterfly<Inverse>(z[0], z[2], z[4], z[6], w(2), w(4), w(6));
    butterfly<Inverse>(z[1], z[3], z[5], z[7], w(3), w(5), w(7));
    const auto times_i = [](const Complex& x) PMNS_LAMBDA {
      return Inverse ? Complex{x.im, -x.re} : Complex{-x.im, x.re};
    };
    const Complex even[4] = {z[0], z[4], z[2], z[6]};
    // Times 1 + i and 1 - i, which lack a factor of 1 / sqrt(2) and of -1 / sqrt(2).
    const Complex odd[4] = {z[1], z[5] + times_i(z[5]), times_i(z[3]), z[7] - times_i(z[7])};
    const Reals scale = splat(0.70710678118654752440084436);
    PMNS_UNROLL
    for (int k = 0; k < 4; k += 2) {
      const Complex& x = even[k + 1];
      const Complex& y = odd[k + 1];
      z[k] = even[k] + odd[k];
      z[k + 4] = even[k] - odd[k];
      z[k == 0 ? 1 : 7] = {mul_add(y.re, scale, x.re), mul_add(y.im, scale, x.im)};
      z[k == 0 ? 5 : 3] = {mul_sub(y.re, scale, x.re), mul_sub(y.im, scale, x.im)};
    }
  }
};

}  // namespace pmns::detail::PMNS_TARGET
