// The passes between digits and the rows' own transforms.
// docs/twin.md bounds their rounding errors and their carries: change both or neither.
#pragma once
#include "fft/carrier.hpp"
#include "fft/transform.hpp"
#include "twin/kernels.hpp"

namespace pmns::detail::PMNS_TARGET {

/// Ring 0 is modulo R = X^2P + 1, and ring 1 modulo R - X^P. Batch columns run side by side.
template <int Ring, int Rows, int Batch>
class Head {
 public:
  static PMNS_NOINLINE void from_digits(Complex* out, const Complex* digits,
                                        const TwinSystem& system) {
    const std::ptrdiff_t columns = system.plan.columns;
    const auto* twiddles = reinterpret_cast<const Fused*>(system.rings[Ring].head);
    PMNS_ROLLED
    for (std::ptrdiff_t first = 0; first < columns; first += Batch) {
      Planes<Rows, Batch, Fused> planes;
      planes.each([&](Complex& z, int column, int row)
                      PMNS_LAMBDA { z = embed(digits[row * columns + first + column]); });
      planes.forward(twiddles);
      planes.each([&](Complex& z, int column, int row)
                      PMNS_LAMBDA { out[row * columns + first + column] = z; });
    }
  }

  /// Rounds and carries. Ring 1 also divides by R.
  static PMNS_NOINLINE void to_digits(Complex* digits, const Complex* in,
                                      const TwinSystem& system) {
    if (system.worst_error != nullptr) audit(in, system);
    const std::ptrdiff_t columns = system.plan.columns;
    const Carrier carrier(system.digit_bits);
    const Reals scale = splat(system.scale);
    const auto* twiddles = reinterpret_cast<const Complex*>(system.rings[Ring].head_inverse);
    Bits carries[kChains];
    PMNS_UNROLL
    for (Bits& carry : carries) carry = carrier.no_carry();
    PMNS_ROLLED
    for (std::ptrdiff_t first = 0; first < columns; first += Batch) {
      Planes<Rows, Batch> planes;
      planes.each([&](Complex& z, int column, int row)
                      PMNS_LAMBDA { z = in[row * columns + first + column]; });
      planes.inverse(twiddles);
      planes.each([&](Complex& z, int column, int row) PMNS_LAMBDA {
        const Complex x = unembed(z);
        digits[row * columns + first + column] = {
            carrier.real_digit(mul_add(x.re, scale, carrier.rounder()), carries[row]),
            carrier.real_digit(mul_add(x.im, scale, carrier.rounder()), carries[Rows + row])};
      });
    }
    pass_on(digits, columns, carries, carrier);
  }

 private:
  static constexpr std::size_t kChains = 2 * Rows;

  static PMNS_INLINE Complex embed(const Complex& x) {
    if constexpr (Ring == 0) return x;
    return {mul_add(x.im, splat(0.5), x.re), x.im * kSin60};
  }

  // In ring 1, R is the root t. So these are the x and y of z = t (x + t y).
  static PMNS_INLINE Complex unembed(const Complex& z) {
    if constexpr (Ring == 0) return z;
    const Reals tan30 = splat(0.57735026918962576450914878);
    return {mul_add(z.im, tan30, z.re), mul_add(z.im, tan30, -z.re)};
  }

  // A lane's last carry enters the first digit of the next lane, and ends in its second. That of
  // the last lane is worth X^2P, which is -1 in ring 0 and X^P - 1 in ring 1.
  static PMNS_INLINE void pass_on(Complex* digits, std::ptrdiff_t columns, const Bits* carries,
                                  const Carrier& carrier) {
    Reals last[kChains];
    PMNS_UNROLL
    for (std::size_t k = 0; k < kChains; ++k) last[k] = carrier.real_carry(carries[k]);
    PMNS_UNROLL
    for (int k = 0; k < 2 * Rows; ++k) {
      const Reals top = last[kChains - 1];
      const Reals before = k == 0 ? -top : Ring == 1 && k == Rows ? last[k - 1] + top : last[k - 1];
      Complex* row = digits + k % Rows * columns;
      Reals& first = k < Rows ? row[0].re : row[0].im;
      Reals& second = k < Rows ? row[1].re : row[1].im;
      Reals sum = first + as<Reals>(shifted_back<1>(as<Words>(before), as<Words>(last[k])));
      second += carrier.take_carry(sum);
      first = sum;
    }
  }

  // Repeats the inverse transforms, which round the same way every time, to measure their error.
  static PMNS_INLINE void audit(const Complex* in, const TwinSystem& system) {
    Head<Ring, Rows, 1>::measure(in, system);
  }

  template <int, int, int>
  friend class Head;

  static PMNS_NOINLINE __attribute__((cold)) void measure(const Complex* in,
                                                          const TwinSystem& system) {
    const std::ptrdiff_t columns = system.plan.columns;
    for (std::ptrdiff_t column = 0; column < columns; ++column) {
      Planes<Rows, 1> planes;
      planes.each([&](Complex& z, int, int row) PMNS_LAMBDA { z = in[row * columns + column]; });
      planes.inverse(reinterpret_cast<const Complex*>(system.rings[Ring].head_inverse));
      for (const Complex& z : planes.at[0]) {
        note_error(*system.worst_error, unembed(z).re * system.scale);
        note_error(*system.worst_error, unembed(z).im * system.scale);
      }
    }
  }
};

}  // namespace pmns::detail::PMNS_TARGET
