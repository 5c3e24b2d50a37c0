// How much of glibc's heap is in use. The library's tests share this.
#pragma once
#include <malloc.h>

#include <array>
#include <cstdlib>

namespace pmns::bench {

/// The bytes in use, plus a constant. Only the difference of two readings on one thread has
/// meaning.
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

}  // namespace pmns::bench
