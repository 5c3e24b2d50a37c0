#pragma once
#include <functional>

namespace pmns::test {

/// Runs `action` on a thread with musl's 128 KiB of stack, which is also what the threads that it
/// starts get. The test fails if the action itself takes more than `most_kib`.
void on_small_stack(const std::function<void()>& action, int most_kib = 96);

/// For calls that reach GMP's deepest functions, which nest several arrays of up to 32 KiB:
/// mpz_powm, and the gcd of a long product with which a primality test starts.
inline constexpr int kDeepInGmpKib = 116;

}  // namespace pmns::test
