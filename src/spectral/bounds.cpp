// The worst-case rounding error of the spectral kernels. The numbers are those of
// docs/internals/spectral.md.

#include "fft/errors.hpp"
#include "spectral/kernels.hpp"
#include "spectral/spectral.hpp"

namespace pmns::detail {
namespace {

constexpr int kMaxConstantTerm = 1024;

class Norms {
 public:
  explicit Norms(const Polynomial& external)
      : points_(external.size() / 2), a_(external[points_].get_d()), c_(external[0].get_d()) {}

  // The weighted norm of lemma 1.
  [[nodiscard]] double of(const ConstantPlane& plane) const {
    double sum = 0;
    for (std::size_t j = 0; j < points_; ++j) {
      const double low = plane.numerator[j].get_d();
      const double high = plane.numerator[j + points_].get_d();
      sum += weight(j) * (low * low - a_ * low * high + c_ * high * high);
    }
    return std::ldexp(std::sqrt(sum), -plane.shift);
  }

  // Its maximum over coefficients of 1 and -1, and so over all of magnitude at most 1.
  [[nodiscard]] double of_ones() const {
    double sum = 0;
    for (std::size_t j = 0; j < points_; ++j) sum += weight(j);
    return std::sqrt(sum * (1 + std::abs(a_) + c_));
  }

  // |t| / Im t
  [[nodiscard]] double unembedding() const { return std::sqrt(c_ / (c_ - a_ * a_ / 4)); }

  // tau of lemma 3. The widest vectors leave the fewest, and so pair the fewest stages.
  [[nodiscard]] double transform_error() const {
    return detail::transform_error(static_cast<int>(points_), kLine);
  }

 private:
  [[nodiscard]] double weight(std::size_t j) const {
    return std::pow(c_, static_cast<double>(j) / static_cast<double>(points_));
  }

  std::size_t points_;
  double a_;
  double c_;
};

class Predicate {
 public:
  Predicate(const System& system, const SpectralConstants& constants)
      : shape_(system.shape), norms_(system.external) {
    for (const auto& row : constants.quotient_rows) quotient_norms_.push_back(norms_of(row));
    for (const auto& row : constants.reduction_rows) reduction_norms_.push_back(norms_of(row));
  }

  std::vector<Margin> operator()(const mpz_class& alpha, const mpz_class& /*rho*/) const {
    const auto [s, b, h] = shape_;
    const double radix = std::ldexp(1, b);
    const double digit = norms_.of_ones() * radix / 2;
    const double top = std::ldexp(alpha.get_d(), -b * (s - 1));
    const double digit_error = kEmbeddingError + norms_.transform_error();

    // Steps 2, 4 and 5. The planes of the quotient come last.
    std::vector<ProductSum> planes(index(2 * s + 2));
    for (int k = 0; k < 2 * s - 1; ++k) {
      planes[index(k)] = product_plane(k, digit, norms_.of_ones() * (2 * top + 1),
                                       norms_.of_ones() * (top + 1), 2 * digit_error);
    }
    for (const auto& row : quotient_norms_) {
      for (std::size_t j = 0; j < 2; ++j) {
        planes[index(2 * s) + j].add(digit * row[j], digit_error + kConstantError);
      }
    }
    planes[index(h)].add(digit / radix, digit_error);
    for (const auto& row : reduction_norms_) {
      for (std::size_t j = 0; j < row.size(); ++j) {
        planes[index(h) + j].add(digit * row[j], digit_error + kConstantError);
      }
    }

    // Lemmas 5 and 6. Digit h - 2, which step 5 leaves out, is worth at most 1 / (2 radix).
    double error = 0;
    double size = 0;
    for (const ProductSum& plane : planes) {
      error = std::max(error,
                       plane.error + plane.size * (norms_.transform_error() + kUnembeddingError));
      size = std::max(size, plane.size);
    }
    const double scale = kSlack * norms_.unembedding();
    return {{"rounding error", scale * error * kUnitRoundoff + 1 / (2 * radix), 0.5},
            {"largest value rounded", scale * size, 0x1p50}};
  }

 private:
  [[nodiscard]] std::vector<double> norms_of(const std::vector<ConstantPlane>& row) const {
    std::vector<double> norms;
    norms.reserve(row.size());
    for (const ConstantPlane& plane : row) norms.push_back(norms_.of(plane));
    return norms;
  }

  // The worse of a product and a square, which doubles a shorter sum and then adds the diagonal.
  [[nodiscard]] ProductSum product_plane(int k, double digit, double top_of_a, double top_of_b,
                                         double factor_error) const {
    const int last = shape_.digits - 1;
    const auto a = [&](int i) { return i == last ? top_of_a : digit; };
    const auto b = [&](int j) { return j == last ? top_of_b : digit; };
    ProductSum product;
    ProductSum square;
    for (int i = std::max(0, k - last); i <= std::min(k, last); ++i) {
      product.add(a(i) * b(k - i), factor_error);
      if (2 * i <= k) square.add((2 * i < k ? 2 : 1) * b(i) * b(k - i), factor_error);
    }
    return {std::max(product.size, square.size), std::max(product.error, square.error)};
  }

  Shape shape_;
  Norms norms_;
  std::vector<std::vector<double>> quotient_norms_;
  std::vector<std::vector<double>> reduction_norms_;
};

void check_shape(const Shape& shape) {
  const auto within = [](int x, int low, int high) { return x >= low && x <= high; };
  if (!within(shape.digits, kMinDigits, kMaxDigits) ||
      !within(shape.digit_bits, kMinDigitBits, kMaxDigitBits) ||
      !within(shape.phi_digits, shape.digits, shape.digits + 1)) {
    refuse("a spectral shape has {} to {} digits of {} to {} bits, and as many in phi or one more",
           kMinDigits, kMaxDigits, kMinDigitBits, kMaxDigitBits);
  }
}

}  // namespace

bool suits_spectral(const Polynomial& external) {
  const std::size_t n = external.size() - 1;
  if (n != 32 && n != 64 && n != 128) return false;
  for (std::size_t i = 1; i < n; ++i) {
    if (i != n / 2 && external[i] != 0) return false;
  }
  return external[n / 2] * external[n / 2] < 4 * external[0] && external[0] <= kMaxConstantTerm;
}

double error_factor(const Polynomial& external) {
  const Norms norms(external);
  return norms.of_ones() * norms.of_ones() * norms.unembedding();
}

Bounds spectral_bounds(const System& system) {
  check_shape(system.shape);
  const SpectralConstants constants(system);
  const int b = system.shape.digit_bits;
  const int phi_bits = b * system.shape.phi_digits;

  // Theorem 1, times R^2.
  const mpz_class radix = power_of_two(b);
  Polynomial added = column_sums(rotations(system.m, system.external));
  for (mpz_class& sum : added) sum = sum * (radix + 1) * radix / 2 + radix * radix;
  for (const Polynomial& k : constants.k) {
    const Polynomial sums = column_sums(rotations(k, system.external));
    for (std::size_t j = 0; j < sums.size(); ++j) added[j] += sums[j] * radix / 2;
  }
  for (mpz_class& sum : added) sum *= power_of_two(phi_bits - 2 * b);
  return {system, power_of_two(phi_bits), added, Predicate(system, constants)};
}

}  // namespace pmns::detail
