#include "planes/randomiser.hpp"

#include <pmns/error.hpp>

#include "math/polynomial.hpp"

namespace pmns::detail {

Randomiser::Randomiser(const Engine* engine, const System& system, Zeros zeros)
    : engine_(engine),
      zeros_(zeros),
      external_(system.external),
      m_(system.m),
      spread_(system.delta + 1),
      largest_(operand_bound(system.rho, system.delta)) {
  if (engine != nullptr && !engine->basis_row(0).empty()) return;
  basis_.reserve(system.basis.size() * system.basis.size());
  for (const Polynomial& row : system.basis) {
    for (const mpz_class& x : row) basis_.push_back(static_cast<Int128>(low_words(x)));
  }
}

Polynomial Randomiser::combination(const std::vector<long>& factors) const {
  const std::size_t n = factors.size();
  Polynomial sum(n);
  Polynomial row = m_;
  for (std::size_t i = 0; i < n; ++i) {
    if (zeros_ == Zeros::basis && basis_.empty()) row = engine_->basis_row(static_cast<int>(i));
    for (std::size_t j = 0; j < n && factors[i] != 0; ++j) {
      sum[j] += factors[i] * (basis_.empty() ? row[j] : from_words(basis_[i * n + j]));
    }
    if (zeros_ == Zeros::rotations) row = rotated(std::move(row), external_);
  }
  return sum;
}

Polynomial Randomiser::operator()(const Polynomial& start,
                                  const Representatives::Random& random) const {
  // Most draws fit. After many that do not, fewer and smaller factors are drawn.
  constexpr std::uint64_t kDrawsPerLevel = 32;
  std::vector<long> factors(external_.size() - 1);
  for (std::uint64_t draw = 0; draw < 32 * kDrawsPerLevel; ++draw) {
    const std::uint64_t level = draw / kDrawsPerLevel;
    const long spread = std::max(spread_ >> level, 1L);
    for (long& factor : factors) {
      factor = static_cast<long>(random() % static_cast<std::uint64_t>(2 * spread + 1)) - spread;
      if (level > 0 && random() % (level + 1) != 0) factor = 0;
    }
    Polynomial x = combination(factors);
    for (std::size_t j = 0; j < x.size(); ++j) x[j] += start[j];
    if (x != start && max_norm(x) <= largest_) return x;
  }
  throw Error(
      "this system leaves no room for a random representative; use one with a larger delta");
}

}  // namespace pmns::detail
