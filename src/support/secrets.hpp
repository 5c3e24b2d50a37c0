// Code on secrets: masks in place of branches, the one way to make a secret public, and wiping.
#pragma once

#include <cstdint>
#include <pmns/wiping.hpp>

namespace pmns::detail {

/// Whether the time of some work may depend on its values.
enum class Timing { constant, variable };

/// All ones for true, and zero for false.
using Mask = std::uint64_t;

/// Of a bit. The compiler is kept from knowing that it is all or nothing, and so from branching.
inline Mask mask_of(std::uint64_t bit) {
  Mask mask = -bit;
  asm("" : "+r"(mask));
  return mask;
}

inline Mask zero_mask(std::uint64_t x) { return mask_of((~x & (x - 1)) >> 63); }

/// Branches on whether x is nonzero, and so makes that public. The constant-time checks allow a
/// branch on a secret nowhere else.
bool reveal(std::uint64_t x);

/// A base for the classes that hold parts of a modulus in their own members.
struct WipedOnDelete {
  /// If only one of them were inlined, GCC would warn that they do not match.
  static void* operator new(std::size_t bytes);
  static void operator delete(void* memory, std::size_t bytes);
};

template <class T, class... Arguments>
std::shared_ptr<T> make_wiped(Arguments&&... arguments) {
  return std::allocate_shared<T>(Wiping<T>(), std::forward<Arguments>(arguments)...);
}

/// Clears the stack below the caller, as deep as work modulo a number of that many limbs goes.
void wipe_stack(std::size_t limbs);

/// Returns work(), whose frames are then wiped. So are those of work that throws.
template <class Work>
auto on_wiped_stack(std::size_t limbs, const Work& work) {
  struct Guard {
    std::size_t limbs;
    ~Guard() { wipe_stack(limbs); }
  } const guard{limbs};
  return [&]() __attribute__((noinline)) { return work(); }
  ();
}

}  // namespace pmns::detail
