// A batch of constant-time powers: in lanes where they win, one at a time elsewhere, and spread
// over threads.
#pragma once
#include <functional>
#include <span>
#include <vector>

#include "backend/method.hpp"
#include "lanes/lanes.hpp"

namespace pmns::detail {

struct FieldState;

/// All that the plan of a batch depends on. None of it is secret.
struct PowerSize {
  int modulus_bits = 0;  ///< 0 keeps the power out of lanes.
  std::size_t exponent_limbs = 0;
  std::size_t modulus_limbs = 0;
};

/// Lanes take only an odd n.
PowerSize power_size(const mpz_class& n, std::size_t exponent_limbs);

/// The same for a field, which keeps to its own method if its user named that.
PowerSize power_size(const FieldState& field, std::size_t exponent_limbs);

/// The indices of the powers, in groups. One that stands alone does not run in lanes.
struct PowerGroups {
  /// `rival` is the kind of arithmetic that does a power alone.
  PowerGroups(std::span<const PowerSize> sizes, const Features& features, Kind rival, int threads);

  [[nodiscard]] std::size_t count() const { return starts.size() - 1; }
  [[nodiscard]] std::span<const std::size_t> group(std::size_t k) const {
    return std::span(order).subspan(starts[k], starts[k + 1] - starts[k]);
  }

  std::vector<std::size_t> order;
  std::vector<std::size_t> starts;
  std::size_t most_limbs = 0;  ///< of a modulus
};

/// For the benchmark: whether any of this many full-length powers would run in lanes.
bool pow_batch_uses_lanes(const Field& field, std::size_t count);

/// How to do power i. Each is called on any thread, and at most once for each i.
struct PowerWork {
  std::function<void(std::size_t i)> alone;
  std::function<LanePower(std::size_t i)> operands;
  std::function<void(std::size_t i, const Limbs& result)> deliver;
};

void run_powers(const PowerGroups& groups, const Features& features, int threads,
                Scheduler scheduler, const PowerWork& work);

}  // namespace pmns::detail
