// The transform of E = X^n + a X^(n/2) + c in high precision, from which the kernels' constants are
// rounded. It uses integers only, so the constants are the same on every machine.
#pragma once

#include <complex>
#include <pmns/parameters.hpp>

namespace pmns::detail {

/// p u + q v as fft/butterflies.hpp reads it: `other` is q / p for a kernel with FMA, and else q.
struct StoredRow {
  double own;
  double other;
};

/// The rows that give the two parts of a result, each from the same part (u) and the other (v).
struct StoredMap {
  StoredRow re;
  StoredRow im;
};

class Roots {
 public:
  using Rounded = std::complex<double>;

  /// Needs a^2 < 4c. `fused` says whether the kernel has FMA.
  Roots(const Polynomial& external, bool fused);

  /// Stage k starts with 2^k factors X^2m - w^2, and splits each into X^m - w and X^m + w. This is
  /// a power of the twiddle of the butterfly that splits one of them `radix` ways. Each 2 in the
  /// radix takes a stage. A 3 follows the last one, where the factors X - z are read as X^3 - z.
  [[nodiscard]] StoredRow twiddle(int stage, int factor, int radix, int power) const;
  /// From x and y to x + t y, times a power of the twiddle of the first butterfly.
  [[nodiscard]] StoredMap embedding(int radix, int power) const;

  /// e^(-2 pi i power / order), for an order of 4 or more that divides n/2.
  [[nodiscard]] StoredRow inverse_twiddle(int order, int power) const;

  /// What multiplies the result of an inverse transform: 2^shift / divisor, and perhaps 1 / t.
  struct Scaling {
    int shift;
    int divisor;
    bool over_t = false;
  };
  /// From z to the x and y with x + t y = z r^-j, scaled. r is the first root of X^points - t.
  [[nodiscard]] StoredMap unembedding(int points, int j, const Scaling& scaling) const;

  /// The values of x / 2^shift at the n/2 roots, in the order of the factors.
  [[nodiscard]] std::vector<Rounded> spectrum(const Polynomial& x, int shift) const;

  /// A complex number times 2^192.
  struct Fixed {
    mpz_class re;
    mpz_class im;
  };

 private:
  [[nodiscard]] StoredRow row(const mpz_class& p, const mpz_class& q) const;

  bool fused_;
  Fixed t_;
  std::vector<std::vector<Fixed>> twiddles_;
};

}  // namespace pmns::detail
