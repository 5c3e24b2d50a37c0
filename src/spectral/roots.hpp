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

  [[nodiscard]] int stages() const { return static_cast<int>(twiddles_.size()); }
  /// A power of the w that splits factor `block` of a stage, X^2m - w^2, into X^m - w and X^m + w.
  /// The w of an odd block is i times that of the block before it.
  [[nodiscard]] Rounded twiddle(int stage, int block, int power) const;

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
