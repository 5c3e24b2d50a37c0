#pragma once
#include "support/text.hpp"

namespace pmns::cli {

using detail::refuse;

inline constexpr int kExitCheckFailed = 1;
inline constexpr int kExitBadInput = 2;

/// The program ran a check and it failed. Every other exception stands for bad usage or input.
class CheckFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace pmns::cli
