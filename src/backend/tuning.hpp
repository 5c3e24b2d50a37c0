// Settings for the benchmark and the tests. Not part of the installed interface.
#pragma once
#include <optional>
#include <string>

#include "parallel/profile.hpp"

namespace pmns::detail {

struct Tuning {
  /// Toeplitz splits, outermost first: "" for none, "32" for 3-way then 2-way. Unset: the cut-offs.
  std::optional<std::string> splits{};
  /// Partition each multiplication over the threads even where that is known to be slower.
  bool always_partition = false;
  /// Pin worker i to the i-th allowed core. The caller is worker 0 and is left alone.
  bool pin = false;
  /// If set, the calling thread adds the time of each phase of each multiplication to it.
  Profile* profile = nullptr;
  /// Choose as on a CPU that has no IFMA.
  bool without_ifma = false;
  /// Let IFMA kernels run on plain integers where the CPU lacks it, so that any CPU can test them.
  bool emulate_ifma = false;
  /// If set, a method that rounds raises it to the largest rounding error that it meets.
  double* worst_error = nullptr;
};

}  // namespace pmns::detail
