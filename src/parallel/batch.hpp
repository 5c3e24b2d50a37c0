#pragma once
#include <cstddef>
#include <functional>
#include <pmns/field.hpp>

namespace pmns::detail {

/// Calls body(i) for every i below count, on up to `threads` threads, and rethrows the first
/// exception. Inside the caller's own OpenMP region it starts no threads. It works after a fork.
void for_each_index(std::size_t count, int threads, Scheduler scheduler,
                    const std::function<void(std::size_t)>& body);

}  // namespace pmns::detail
