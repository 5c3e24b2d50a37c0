# Kernel sources are compiled once for each target. The rest of these folders is compiled once.
set(kernels
  integer/lanes/doubles.cpp integer/montgomery/kernels29.cpp integer/twin/kernels.cpp
  red128/kernels.cpp red64/kernels.cpp red64/nearest_kernels.cpp residue/doubles.cpp
  simd/digits.cpp simd/tables.cpp spectral/kernels.cpp)
set(ifma_kernels integer/lanes/ifma.cpp integer/montgomery/kernels52.cpp residue/ifma.cpp)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${kernels} ${ifma_kernels})
list(FILTER sources EXCLUDE REGEX "curves|preload")

add_library(pmns_internal STATIC ${sources})
pmns_add_kernels(pmns_internal ${kernels})
pmns_add_ifma_kernels(pmns_internal ${ifma_kernels})
# GCC then interleaves the twin method's sums and products, which makes it 3% faster on Zen.
set_source_files_properties(integer/twin/kernels.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
# With 16 registers, the order of the source is 3 to 6% faster than GCC's own, on Zen 3.
set(on_avx2 $<AND:$<CXX_COMPILER_ID:GNU>,$<STREQUAL:$<TARGET_PROPERTY:NAME>,pmns_internal_avx2>>)
set_source_files_properties(residue/doubles.cpp PROPERTIES
  COMPILE_OPTIONS "$<${on_avx2}:-fno-tree-ter;-fno-schedule-insns2>")
# This one's order also keeps its longest chain short.
set_source_files_properties(integer/montgomery/kernels29.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-ter;-fno-schedule-insns2;-fno-tree-reassoc>")
# Its emulated target is the portable form of the residue method.
set_source_files_properties(residue/ifma.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
target_include_directories(pmns_internal PUBLIC
  ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_options(pmns_internal PRIVATE -ffp-contract=off -fno-fast-math)
target_link_libraries(pmns_internal
  PUBLIC PkgConfig::PMNS_GMP
  PRIVATE Threads::Threads OpenMP::OpenMP_CXX fmt::fmt-header-only nlohmann_json::nlohmann_json
    pmns_warnings)
