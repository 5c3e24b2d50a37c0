# Parsing the standard library, GMP and fmt is half of the time that most sources take to compile, so
# each large target does it once. -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON shows a missing #include.
# PMNS_UNITY also shares what the templates cost. It needs the private names of a library to differ,
# and a static build, since a shared one copies single objects from one library to another.
set(common_headers <gmpxx.h> <algorithm> <array> <atomic> <chrono> <filesystem> <functional> <map>
  <memory> <optional> <random> <span> <string> <vector>)
foreach(target pmns_internal pmns_gen_internal pmns_curves_internal pmns_bench pmns_cli)
  if(TARGET ${target} AND PMNS_UNITY)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  elseif(TARGET ${target})
    target_precompile_headers(${target} PRIVATE ${common_headers} <fmt/format.h>)
  endif()
endforeach()
foreach(target pmns_tests pmns_tracing_tests pmns_bench_tests pmns_cli_tests pmns_embedding_tests pmns_curve_tests)
  if(TARGET ${target})
    target_precompile_headers(${target} PRIVATE ${common_headers} <gmock/gmock.h>)
  endif()
endforeach()
if(TARGET pmns_python)
  target_precompile_headers(pmns_python PRIVATE <nanobind/nanobind.h> ${common_headers})
endif()
