// What a method says of itself, and what it is given to make a back end.
#pragma once
#include <pmns/field.hpp>
#include <string_view>

#include "backend/tuning.hpp"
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

struct BackendOptions {
  Features features;
  int threads = 1;
  Scheduler scheduler = Scheduler::pthread;
  Tuning tuning{};
  /// Of an integer method's set-up. `constant` shows only the modulus's length in bits, and whether
  /// it is odd.
  Timing set_up = Timing::variable;
};

}  // namespace pmns::detail
