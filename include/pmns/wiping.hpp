// Memory that is cleared before it is freed, for secrets.
#pragma once
#include <gmpxx.h>

#include <cstddef>
#include <cstring>
#include <memory>
#include <vector>

namespace pmns {

/// A compiler may drop a plain memset of memory that nothing reads again.
inline void wipe(void* memory, std::size_t bytes) {
  std::memset(memory, 0, bytes);
  __asm__ volatile("" : : "r"(memory) : "memory");
}

/// GMP allocates nothing for a zero until it grows.
inline void wipe(mpz_class& x) {
  mpz_ptr raw = x.get_mpz_t();
  if (raw->_mp_alloc > 0) {
    wipe(raw->_mp_d, static_cast<std::size_t>(raw->_mp_alloc) * sizeof(mp_limb_t));
  }
  raw->_mp_size = 0;
}

template <class T>
void wipe(std::vector<T>& values) {
  for (T& value : values) wipe(value);
}

/// An integer or a vector of them that is wiped at the end. An integer must not grow.
template <class T>
struct Wiped : T {
  Wiped() = default;
  Wiped(T value) : T(std::move(value)) {}
  Wiped(const Wiped&) = default;
  Wiped(Wiped&&) = default;
  ~Wiped() { wipe(static_cast<T&>(*this)); }
};

/// An allocator that wipes.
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

}  // namespace pmns
