add_library(pmns_internal STATIC
  backend/backend.cpp
  c/c_api.cpp
  fft/roots.cpp
  fft/tables.cpp
  field/batches.cpp
  field/choice.cpp
  field/field.cpp
  field/inverse.cpp
  field/powers.cpp
  field/powm.cpp
  field/residue.cpp
  field/state.cpp
  field/values.cpp
  field/windows.cpp
  limbs/limbs.cpp
  math/bounds.cpp
  math/digits.cpp
  math/lattice.cpp
  math/polynomial.cpp
  parallel/batch.cpp
  parallel/beacon.cpp
  parallel/cores.cpp
  parallel/dispatcher.cpp
  parallel/exchange.cpp
  parallel/fork.cpp
  parallel/openmp.cpp
  parallel/pool.cpp
  parallel/profile.cpp
  parallel/scheduler.cpp
  parallel/tally.cpp
  parallel/team.cpp
  parallel/thread.cpp
  parameters/named_primes.cpp
  parameters/parameter_file.cpp
  parameters/parameters.cpp
  parameters/registry.cpp
  parameters/verify.cpp
  planes/arithmetic.cpp
  planes/backend.cpp
  planes/conversion.cpp
  planes/randomiser.cpp
  red128/red128.cpp
  red64/red64.cpp
  rsa/rsa.cpp
  simd/features.cpp
  spectral/bounds.cpp
  spectral/constants.cpp
  spectral/spectral.cpp
  support/files.cpp
  support/format.cpp
  support/text.cpp
  toeplitz/toeplitz.cpp
  words/plan.cpp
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
