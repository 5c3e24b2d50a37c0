#include "pmns/bounds.hpp"

#include <algorithm>

#include "math/polynomial.hpp"
#include "support/integers.hpp"
#include "support/text.hpp"

namespace pmns::detail {
namespace {

// Exact reduction multiplies an operand of 2 alpha by the polynomial 1, which needs alpha >= 2.
constexpr int kMinRho = 3;

// The rho to try, in 32nds of the 1-norm. A reduction adds up to half of that norm, so rho must be
// more than that, and the norm itself does if any does, provided that one column has both the
// largest sum and the largest w. Where different columns have them, a rho to either side may be the
// only one. The kernels' margins grow with rho, so the smallest come last, for when those fail.
constexpr int kWholeNorm = 32;
constexpr std::array kSharesOfNorm = {32, 30, 34, 28, 36, 26, 24, 22, 20, 18, 17};

}  // namespace

Bounds::Bounds(const System& system, mpz_class phi, Polynomial added, KernelMargins kernel)
    : phi_(std::move(phi)),
      growth_(growth(system.external)),
      added_(std::move(added)),
      kernel_(std::move(kernel)) {}

mpz_class Bounds::product_bound(const mpz_class& a, const mpz_class& b) const {
  mpz_class largest;
  for (std::size_t j = 0; j < added_.size(); ++j) {
    largest = std::max<mpz_class>(largest, growth_[j] * a * b + added_[j]);
  }
  return largest / phi_;
}

std::vector<Margin> Bounds::margins(const mpz_class& rho, int delta) const {
  return kernel_(operand_bound(rho, delta), rho);
}

std::optional<std::string> Bounds::violation(const mpz_class& rho, int delta) const {
  if (rho < kMinRho) return formatted("rho must be at least {}", kMinRho);
  const mpz_class alpha = operand_bound(rho, delta);
  const mpz_class product = product_bound(alpha, alpha);
  if (product >= rho) {
    return formatted(
        "a product can reach 2^{:.2f}, which is not below rho = 2^{:.2f} (w = 2^{:.2f}, "
        "delta = {}, phi = 2^{:.4g})",
        log2_of(product), log2_of(rho), log2_of(max_norm(growth_)), delta, log2_of(phi_));
  }
  for (const Margin& margin : kernel_(alpha, rho)) {
    if (!(margin.value < margin.limit)) {
      return formatted("the {} can reach {:.4g}, which is not below {:.4g}", margin.name,
                       margin.value, margin.limit);
    }
  }
  return std::nullopt;
}

mpz_class Bounds::derive_rho(int delta) const {
  // `added_` is the column sums times phi / 2. kMinRho lifts a tiny norm to a usable rho.
  mpz_class norm = 2 * max_norm(added_) / phi_ + kMinRho;
  for (const int share : kSharesOfNorm) {
    mpz_class rho = norm * share / kWholeNorm;
    if (!violation(rho, delta)) return rho;
  }
  return norm;
}

}  // namespace pmns::detail
