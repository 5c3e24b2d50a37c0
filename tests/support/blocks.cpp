#include "tests/support/blocks.hpp"

#include <gmp.h>
#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

namespace {

pmns::test::Block block_at(void* memory) {
  return {static_cast<unsigned char*>(memory), malloc_usable_size(memory)};
}

void* allocated(std::size_t size, std::size_t alignment) {
  void* memory = std::aligned_alloc(alignment, (size + alignment) / alignment * alignment);
  if (memory == nullptr) throw std::bad_alloc();
  std::memset(memory, 0, block_at(memory).size());
  if (pmns::test::on_allocation != nullptr) {
    pmns::test::on_allocation(block_at(memory).first(size), alignment == 64);
  }
  return memory;
}

void release(void* memory) {
  if (pmns::test::on_release != nullptr && memory != nullptr)
    pmns::test::on_release(block_at(memory));
  std::free(memory);
}

void* reallocated(void* memory, std::size_t before, std::size_t size) {
  void* moved = std::memcpy(allocated(size, 16), memory, std::min(before, size));
  release(memory);
  return moved;
}

[[maybe_unused]] const bool kHooked =
    (mp_set_memory_functions([](std::size_t size) { return allocated(size, 16); }, reallocated,
                             [](void* memory, std::size_t) { release(memory); }),
     true);

}  // namespace

void* operator new(std::size_t size) { return allocated(size, 16); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return allocated(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { release(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { release(memory); }
