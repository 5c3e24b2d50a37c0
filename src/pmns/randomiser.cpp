#include "pmns/method.hpp"

namespace pmns::detail {

Polynomial randomised(const Polynomial& start, const System& system,
                      const std::function<std::uint64_t()>& random) {
  // Most draws fit. After many that do not, fewer and smaller factors are drawn.
  constexpr std::uint64_t kDrawsPerLevel = 32;
  for (std::uint64_t draw = 0; draw < 32 * kDrawsPerLevel; ++draw) {
    const std::uint64_t level = draw / kDrawsPerLevel;
    const long spread = std::max((system.delta + 1L) >> level, 1L);
    Polynomial x = start;
    Polynomial rotation = system.m;
    for (std::size_t i = 0; i < x.size(); ++i) {
      long factor =
          static_cast<long>(random() % static_cast<std::uint64_t>(2 * spread + 1)) - spread;
      if (level > 0 && random() % (level + 1) != 0) factor = 0;
      const Polynomial& zero = rotation.empty() ? system.basis[i] : rotation;
      for (std::size_t j = 0; j < x.size() && factor != 0; ++j) x[j] += factor * zero[j];
      if (!rotation.empty()) rotation = rotated(std::move(rotation), system.external);
    }
    if (x != start && max_norm(x) <= operand_bound(system.rho, system.delta)) return x;
  }
  refuse("this system leaves no room for a random representative; use one with a larger delta");
}

}  // namespace pmns::detail
