#pragma once
#include <functional>

namespace pmns::test {

/// Runs `action` on a thread with musl's 128 KiB of stack, which is also what the threads that it
/// starts get. The test fails if the action itself takes more than `most_kib`.
void on_small_stack(const std::function<void()>& action, int most_kib = 96);

}  // namespace pmns::test
