// What a method says of itself, and what it is given to make a back end.
#pragma once
#include <optional>
#include <string>

#include "parallel/batch.hpp"
#include "simd/features.hpp"
#include "support/secrets.hpp"

namespace pmns::detail {

/// A PMNS needs generated Parameters. An integer method needs only the modulus.
enum class Kind { pmns, integer };

struct MethodSpec {
  Method method;
  std::string_view name;
  Kind kind;
  int max_bits;
};

/// Settings for the benchmark and the tests.
struct Tuning {
  /// Toeplitz splits, outermost first: "" for none, "32" for 3-way then 2-way. Unset: the cut-offs.
  std::optional<std::string> splits{};
  /// Partition each multiplication over the threads even where that is known to be slower.
  bool always_partition = false;
  /// Pin worker i of a team to the i-th allowed core. The caller is worker 0 and is left alone.
  bool pin = false;
  /// Choose as on a CPU that has no IFMA.
  bool without_ifma = false;
  /// Let IFMA kernels run on plain integers where the CPU lacks it, so that any CPU can test them.
  bool emulate_ifma = false;
  /// If set, a method that rounds raises it to the largest rounding error that it meets.
  double* worst_error = nullptr;
};

struct BackendOptions {
  Features features = usable_features();
  Threads threads{};
  Tuning tuning{};
  /// Of an integer method's set-up. `constant` shows only the modulus's length in bits, and whether
  /// it is odd.
  Timing set_up = Timing::variable;
};

}  // namespace pmns::detail
