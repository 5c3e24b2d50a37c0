add_library(pmns_curves_internal STATIC
  ../c/curves.cpp arithmetic.cpp bases.cpp buckets.cpp checks.cpp curve.cpp ecdsa.cpp eddsa.cpp
  encoding.cpp group.cpp law.cpp maps.cpp model.cpp multiply.cpp named.cpp)
pmns_add_kernels(pmns_curves_internal double_field.cpp)
pmns_add_ifma_kernels(pmns_curves_internal ifma_field.cpp)
target_link_libraries(pmns_curves_internal
  PUBLIC pmns_internal
  PRIVATE OpenSSL::Crypto fmt::fmt-header-only pmns_warnings)
