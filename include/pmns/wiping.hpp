// Memory that is cleared before it is freed. Not for use outside the library.
#pragma once
#include <cstddef>
#include <cstring>
#include <memory>
#include <vector>

namespace pmns::detail {

/// A compiler may drop a plain memset of memory that nothing reads again.
inline void wipe(void* memory, std::size_t bytes) {
  std::memset(memory, 0, bytes);
  __asm__ volatile("" : : "r"(memory) : "memory");
}

template <class T>
struct Wiping {
  using value_type = T;

  Wiping() = default;
  template <class Other>
  Wiping(const Wiping<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T* memory, std::size_t count) {
    wipe(memory, count * sizeof(T));
    std::allocator<T>().deallocate(memory, count);
  }
  bool operator==(const Wiping&) const = default;
};

template <class T>
using WipedVector = std::vector<T, Wiping<T>>;

}  // namespace pmns::detail
