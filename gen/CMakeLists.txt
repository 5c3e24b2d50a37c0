add_library(pmns_gen_internal STATIC
  automatic.cpp
  basis.cpp
  c_api.cpp
  externals.cpp
  flint.cpp
  generate.cpp
  hensel.cpp
  modulus.cpp
  power_roots.cpp
  roots.cpp
  search.cpp
  search_residue.cpp
  search_spectral.cpp
  search_words.cpp
  short_zeros.cpp)
pmns_add_kernels(pmns_gen_internal lll.cpp)
# Its time goes to GMP, FLINT and lll.cpp, so -O3 would only slow the build.
target_compile_options(pmns_gen_internal PRIVATE -ffp-contract=off -fno-fast-math $<$<CONFIG:Release>:-O2>)
target_link_libraries(pmns_gen_internal
  PUBLIC pmns_internal
  PRIVATE FLINT::flint fmt::fmt-header-only pmns_warnings)
