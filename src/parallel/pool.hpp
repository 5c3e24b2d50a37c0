// The process's workers for batches. They start on demand, and end after a second without work or
// when the library is unloaded. A child starts its own after a fork.
#pragma once
#include "parallel/task.hpp"

namespace pmns::detail {

/// Offers the task to as many as `threads` - 1 workers, and leads it. It waits only for those that
/// have begun, and does without any that are busy or cannot start.
void run_on_pool(Task& task, int threads) noexcept;

}  // namespace pmns::detail
