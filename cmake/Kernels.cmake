# pmns_add_kernels(<target> <source>...) compiles each source once per instruction set, into the
# namespace that PMNS_TARGET names, and adds the objects to <target>.
# pmns_add_ifma_kernels does the same for sources that are written over simd/ifma.hpp.
set(PMNS_TARGETS portable)
set(PMNS_IFMA_TARGETS emulated)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND PMNS_TARGETS avx2 avx512)
  list(APPEND PMNS_IFMA_TARGETS ifma)
endif()
set(PMNS_FLAGS_avx2 -mavx2 -mfma)
set(PMNS_FLAGS_avx512 -mavx2 -mfma -mavx512f -mavx512dq -mavx512vl -mavx512bw)
set(PMNS_FLAGS_ifma ${PMNS_FLAGS_avx512} -mavx512ifma -mbmi2)
set(PMNS_FLAGS_emulated -Og -DPMNS_EMULATED)  # These are quick to compile, and slow.

function(pmns_add_kernels_for targets target)
  foreach(isa IN LISTS ${targets})
    set(objects ${target}_${isa})
    add_library(${objects} OBJECT ${ARGN})
    target_include_directories(${objects} PRIVATE
      ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
    target_compile_definitions(${objects} PRIVATE PMNS_TARGET=${isa})
    # The error bounds count the roundings as written, so the compiler may not fuse any.
    target_compile_options(${objects} PRIVATE ${PMNS_FLAGS_${isa}} -ffp-contract=off -fno-fast-math
      -fno-math-errno)
    target_link_libraries(${objects} PRIVATE pmns_warnings)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
  endforeach()
endfunction()

function(pmns_add_kernels target)
  pmns_add_kernels_for(PMNS_TARGETS ${target} ${ARGN})
endfunction()

function(pmns_add_ifma_kernels target)
  pmns_add_kernels_for(PMNS_IFMA_TARGETS ${target} ${ARGN})
endfunction()
