#pragma once
#include <cstddef>
#include <cstdint>

namespace pmns::detail {

/// The unit of every buffer that a kernel sees. Some hold the bits of a double.
using Word = std::int64_t;

/// Words in a cache line, which is also the widest vector. Buffers are multiples of it.
inline constexpr int kLine = 8;

}  // namespace pmns::detail

/// PMNS_PER_TARGET declares a table of kernels in each target's namespace. PMNS_KERNELS_FOR picks
/// one.
#if defined(__x86_64__)
#define PMNS_PER_TARGET(Type, name) \
  namespace portable {              \
  extern const Type name;           \
  }                                 \
  namespace avx2 {                  \
  extern const Type name;           \
  }                                 \
  namespace avx512 {                \
  extern const Type name;           \
  }
#define PMNS_KERNELS_FOR(features, name) \
  ((features).avx512 ? avx512::name : (features).avx2 ? avx2::name : portable::name)
#else
#define PMNS_PER_TARGET(Type, name) \
  namespace portable {              \
  extern const Type name;           \
  }
#define PMNS_KERNELS_FOR(features, name) (static_cast<void>(features), portable::name)
#endif
