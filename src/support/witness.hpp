// Lets the benchmark learn which arithmetic a call chose. Not part of the installed interface.
#pragma once
#include <set>
#include <string_view>

namespace pmns::detail {

/// If set, gains the name of each arithmetic that a call on this thread picks for itself.
inline thread_local std::set<std::string_view>* witness = nullptr;

/// The name must be a constant.
inline void announce(std::string_view arithmetic) {
  if (witness != nullptr) witness->insert(arithmetic);
}

}  // namespace pmns::detail
