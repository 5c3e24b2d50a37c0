// The one statement of when a system computes correctly. docs/internals/bounds.md has the proofs.
#pragma once
#include <functional>
#include <optional>
#include <pmns/parameters.hpp>

namespace pmns::detail {

/// A worst case that a kernel relies on to stay below its limit.
struct Margin {
  std::string name;
  double value;
  double limit;
};

/// The largest coefficient of an operand.
inline mpz_class operand_bound(const mpz_class& rho, int delta) { return (rho - 1) * (delta + 1); }

inline constexpr int kMaxDelta = 1 << 20;

/// What a method makes of a system's E and lattice, for any rho and delta.
class Bounds {
 public:
  /// The kernels' margins for a * b, where |a| <= 2 alpha, |b| <= alpha and |a| |b| <= alpha^2.
  using KernelMargins =
      std::function<std::vector<Margin>(const mpz_class& alpha, const mpz_class& rho)>;

  /// Coefficient j of a product is at most (|A * B mod E|[j] + added[j]) / phi.
  Bounds(const System& system, mpz_class phi, Polynomial added, KernelMargins kernel);

  /// Says which bound fails, if one does.
  [[nodiscard]] std::optional<std::string> violation(const mpz_class& rho, int delta) const;
  [[nodiscard]] std::vector<Margin> margins(const mpz_class& rho, int delta) const;

  /// The 1-norm, as in the papers, unless only a rho close to it meets the bounds.
  [[nodiscard]] mpz_class derive_rho(int delta) const;

  /// The largest coefficient of a product of operands within these bounds.
  [[nodiscard]] mpz_class product_bound(const mpz_class& a, const mpz_class& b) const;

 private:
  mpz_class phi_;
  Polynomial growth_;
  Polynomial added_;
  KernelMargins kernel_;
};

}  // namespace pmns::detail
