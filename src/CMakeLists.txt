add_library(pmns_internal STATIC
  core/arithmetic.cpp
  core/bounds.cpp
  core/c_api.cpp
  core/conversion.cpp
  core/digits.cpp
  core/field.cpp
  core/field_powers.cpp
  core/field_state.cpp
  core/field_values.cpp
  core/files.cpp
  core/format.cpp
  core/lattice.cpp
  core/method.cpp
  core/names.cpp
  core/parameter_file.cpp
  core/parameters.cpp
  core/polynomial.cpp
  core/power.cpp
  core/primes.cpp
  core/randomiser.cpp
  core/rsa.cpp
  core/verify.cpp
  parallel/batch.cpp
  parallel/cores.cpp
  parallel/crew.cpp
  parallel/exchange.cpp
  parallel/fork.cpp
  parallel/openmp.cpp
  parallel/profile.cpp
  parallel/team.cpp
  red128/red128.cpp
  red64/red64.cpp
  simd/isa.cpp
  spectral/bounds.cpp
  spectral/constants.cpp
  spectral/roots.cpp
  spectral/spectral.cpp
  toeplitz/plan.cpp
  toeplitz/toeplitz.cpp
  words/words.cpp)
pmns_add_kernels(pmns_internal
  red128/kernels.cpp
  red64/kernels.cpp
  simd/digits.cpp
  spectral/kernels.cpp)
target_include_directories(pmns_internal PUBLIC
  ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_options(pmns_internal PRIVATE -ffp-contract=off -fno-fast-math)
target_link_libraries(pmns_internal
  PUBLIC PkgConfig::PMNS_GMP
  PRIVATE Threads::Threads OpenMP::OpenMP_CXX fmt::fmt-header-only nlohmann_json::nlohmann_json
    pmns_warnings)
