#pragma once
#include <cstddef>
#include <functional>
#include <pmns/field.hpp>

namespace pmns::detail {

/// Calls body(i) for every i below count, on up to `threads` threads, and rethrows the first
/// exception. The caller starts with index 0, and does all that no other thread has begun, so a
/// body may not wait for a later index. It works inside another batch, and after a fork.
void for_each_index(std::size_t count, int threads, Scheduler scheduler,
                    const std::function<void(std::size_t)>& body);

}  // namespace pmns::detail
