// The passes between digits and the rows' own transforms.
// docs/internals/twin.md bounds their rounding errors and their carries: change both or neither.
#pragma once
#include "fft/carrier.hpp"
#include "fft/transform.hpp"
#include "integer/twin/kernels.hpp"

namespace pmns::detail::PMNS_TARGET {

/// Ring 0 is modulo R = X^2P + 1, and ring 1 modulo R - X^P. Batch columns run side by side.
template <int Ring, int Rows, int Batch>
class Head {
 public:
  static PMNS_NOINLINE void from_digits(Complex* out, const Complex* digits,
                                        const TwinSystem& system) {
    const std::ptrdiff_t columns = system.plan.columns;
    const Word* table = system.rings[Ring].head;
    PMNS_ROLLED
    for (std::ptrdiff_t first = 0; first < columns; first += Batch) {
      Planes<Rows, Batch> planes;
      planes.each([&](Complex& z, int column, int row)
                      PMNS_LAMBDA { z = held(digits[row * columns + first + column]); });
      planes.template forward<Ring == 0>(table);
      planes.each([&](Complex& z, int column, int row)
                      PMNS_LAMBDA { out[row * columns + first + column] = z; });
    }
  }

  /// Rounds and carries. The maps of ring 1 also divide by R.
  static PMNS_NOINLINE void to_digits(Complex* digits, const Complex* in,
                                      const TwinSystem& system) {
    if (system.worst_error != nullptr) audit(in, system);
    const std::ptrdiff_t columns = system.plan.columns;
    const Carrier carrier(system.digit_bits);
    const Word* table = system.rings[Ring].head_inverse;
    Reals carries[kChains];
    PMNS_UNROLL
    for (Reals& carry : carries) carry = carrier.no_carry();
    PMNS_ROLLED
    for (std::ptrdiff_t first = 0; first < columns; first += Batch) {
      Planes<Rows, Batch> planes;
      planes.each([&](Complex& z, int column, int row)
                      PMNS_LAMBDA { z = held(in[row * columns + first + column]); });
      planes.inverse(table);
      planes.each([&](Complex& z, int column, int row) PMNS_LAMBDA {
        Reals& low = carries[row];
        Reals& high = carries[Rows + row];
        const Complex sum = plus_turned({low, high}, z, planes.map(table, row));
        digits[row * columns + first + column] = {carrier.digit(sum.re, low),
                                                  carrier.digit(sum.im, high)};
      });
    }
    pass_on(digits, columns, carries, carrier);
  }

 private:
  static constexpr std::size_t kChains = 2 * Rows;

  // A lane's last carry enters the first digit of the next lane, and ends in its second. That of
  // the last lane is worth X^2P, which is -1 in ring 0 and X^P - 1 in ring 1.
  static PMNS_INLINE void pass_on(Complex* digits, std::ptrdiff_t columns, const Reals* carries,
                                  const Carrier& carrier) {
    Reals last[kChains];
    PMNS_UNROLL
    for (std::size_t k = 0; k < kChains; ++k) last[k] = carrier.unbiased(carries[k]);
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
    const Carrier carrier(system.digit_bits);
    const Word* table = system.rings[Ring].head_inverse;
    for (std::ptrdiff_t column = 0; column < columns; ++column) {
      Planes<Rows, 1> planes;
      planes.each([&](Complex& z, int, int row) PMNS_LAMBDA { z = in[row * columns + column]; });
      planes.inverse(table);
      for (int row = 0; row < Rows; ++row) {
        const Complex x = turned(planes.at[0][row], planes.map(table, row));
        carrier.note_error(*system.worst_error, x.re);
        carrier.note_error(*system.worst_error, x.im);
      }
    }
  }
};

}  // namespace pmns::detail::PMNS_TARGET
