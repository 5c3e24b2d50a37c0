// As PMNS_PER_TARGET and PMNS_KERNELS_FOR, for the kernels that are written over simd/ifma.hpp.
#pragma once

#if defined(__x86_64__)
#define PMNS_PER_IFMA_TARGET(Type, name) \
  namespace emulated {                   \
  extern const Type name;                \
  }                                      \
  namespace ifma {                       \
  extern const Type name;                \
  }
#define PMNS_IFMA_KERNELS_FOR(features, name) ((features).ifma ? ifma::name : emulated::name)
#else
#define PMNS_PER_IFMA_TARGET(Type, name) \
  namespace emulated {                   \
  extern const Type name;                \
  }
#define PMNS_IFMA_KERNELS_FOR(features, name) (static_cast<void>(features), emulated::name)
#endif
