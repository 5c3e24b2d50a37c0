#include "support/secrets.hpp"

#include <algorithm>

namespace pmns::detail {

[[gnu::noinline]] void* WipedOnDelete::operator new(std::size_t bytes) {
  return ::operator new(bytes);
}

[[gnu::noinline]] void WipedOnDelete::operator delete(void* memory, std::size_t bytes) {
  wipe(memory, bytes);
  ::operator delete(memory);
}

[[gnu::noinline]] bool reveal(std::uint64_t x) {
  bool nonzero = false;
  if (x != 0) {
    nonzero = true;
    asm volatile("" : "+r"(nonzero));  // keeps the branch
  }
  return nonzero;
}

// tests/support/wiping_test.cpp shows that this is deep enough.
[[gnu::noinline]] void wipe_stack(std::size_t limbs) {
  const std::size_t bytes = std::min<std::size_t>(12 * 1024 + 256 * limbs, 76 * 1024);
  wipe(__builtin_alloca(bytes), bytes);
}

}  // namespace pmns::detail
