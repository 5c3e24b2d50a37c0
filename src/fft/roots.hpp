// The transform of E = X^n + a X^(n/2) + c in high precision, from which the kernels' constants are
// rounded. It uses integers only, so the constants are the same on every machine.
#pragma once
#include <gmpxx.h>

#include <complex>
#include <pmns/parameters.hpp>
#include <vector>

namespace pmns::detail {

class Roots {
 public:
  using Rounded = std::complex<double>;

  /// Needs a^2 < 4c.
  explicit Roots(const Polynomial& external);

  /// Stage k starts with 2^k factors X^2m - w^2, and splits each into X^m - w and X^m + w. This is
  /// a power of the twiddle of the butterfly that splits one of them `radix` ways. Radix 4 takes
  /// two stages. Radix 3 follows the last one, where the factors X - z are read as X^3 - z.
  [[nodiscard]] Rounded twiddle(int stage, int factor, int radix, int power) const;

  [[nodiscard]] Rounded t() const;
  [[nodiscard]] double shear() const;                 ///< -Re t / Im t
  [[nodiscard]] double inverse_of_imaginary() const;  ///< 1 / Im t

  /// The values of x / 2^shift at the n/2 roots, in the order of the factors.
  [[nodiscard]] std::vector<Rounded> spectrum(const Polynomial& x, int shift) const;

  /// A complex number times 2^192.
  struct Fixed {
    mpz_class re;
    mpz_class im;
  };

 private:
  Fixed t_;
  std::vector<std::vector<Fixed>> twiddles_;
};

}  // namespace pmns::detail
