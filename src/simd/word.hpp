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
/// one. The other two do the same for the kernels that are written over simd/ifma.hpp.
#define PMNS_IN(target, Type, name) \
  namespace target {                \
  extern const Type name;           \
  }
#define PMNS_PER_TARGET(Type, name) \
  PMNS_IN(portable, Type, name) PMNS_IN(avx2, Type, name) PMNS_IN(avx512, Type, name)
#define PMNS_PER_IFMA_TARGET(Type, name) PMNS_IN(emulated, Type, name) PMNS_IN(ifma, Type, name)
#if defined(__x86_64__)
#define PMNS_KERNELS_FOR(features, name) \
  ((features).avx512 ? avx512::name : (features).avx2 ? avx2::name : portable::name)
#define PMNS_IFMA_KERNELS_FOR(features, name) ((features).ifma ? ifma::name : emulated::name)
#else
#define PMNS_KERNELS_FOR(features, name) (static_cast<void>(features), portable::name)
#define PMNS_IFMA_KERNELS_FOR(features, name) (static_cast<void>(features), emulated::name)
#endif
