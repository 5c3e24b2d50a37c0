// How much memory a piece of work takes.
#pragma once
#include <malloc.h>

#include <array>
#include <cstdlib>
#include <functional>
#include <memory>
#include <optional>

namespace pmns::bench {

/// The bytes of glibc's heap in use, plus a constant. Only the difference of two readings on one
/// thread has meaning.
inline long heap_in_use() {
  // mallinfo2 counts the freed blocks in a thread's cache as in use: none to 230 KiB, by what ran
  // before. The cache has a short list for each size up to 1032 bytes, so this fills them all.
  for (std::size_t size = 24; size <= 1032; size += 16) {
    std::array<void* volatile, 64> blocks;
    for (auto& block : blocks) block = std::malloc(size);
    for (void* block : blocks) std::free(block);
  }
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<long>(heap.uordblks + heap.hblkhd);
}

/// The bytes of the heap that each result of `make` holds, beside what they all share.
double kept_bytes(const std::function<std::shared_ptr<void>()>& make);

/// How far `work` raises this process's resident memory at its peak, in bytes. It counts whole
/// pages. Nothing if the kernel will not tell.
std::optional<double> peak_bytes(const std::function<void()>& work);

}  // namespace pmns::bench
