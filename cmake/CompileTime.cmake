# Parsing the standard library, GMP and fmt is half of the time that most sources take to compile, so
# each large target does it once. -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON shows a missing #include.
# PMNS_UNITY also shares what the templates cost, and needs the private names of a target to differ.
# It passes over a source with options of its own.
set(common_headers <gmpxx.h> <algorithm> <array> <atomic> <chrono> <filesystem> <functional> <map>
  <memory> <optional> <random> <span> <string> <vector>)

function(pmns_compile_quickly unity header)
  foreach(target IN LISTS ARGN)
    if(TARGET ${target} AND unity)
      set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
      target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    elseif(TARGET ${target})
      target_precompile_headers(${target} PRIVATE ${common_headers} ${header})
    endif()
  endforeach()
endfunction()

# A shared build copies single objects from one of these to another, so it cannot unite them.
pmns_compile_quickly("${PMNS_UNITY_LIBRARIES}" <fmt/format.h>
  pmns_internal pmns_gen_internal pmns_curves_internal)
pmns_compile_quickly("${PMNS_UNITY}" <fmt/format.h> pmns_bench pmns_cli)
if(TARGET pmns_timed)
  target_precompile_headers(pmns_timed PRIVATE ${PROJECT_SOURCE_DIR}/bench/contestants/chain.hpp)
endif()
pmns_compile_quickly("${PMNS_UNITY}" <gmock/gmock.h> pmns_tests pmns_tracing_tests pmns_bench_tests
  pmns_cli_tests pmns_embedding_tests pmns_curve_tests)
pmns_compile_quickly("${PMNS_UNITY}" <nanobind/nanobind.h> pmns_python)
if(TARGET pmns AND PMNS_UNITY)
  set_target_properties(pmns PROPERTIES UNITY_BUILD ON)
endif()
