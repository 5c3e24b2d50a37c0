# A sanitizer build is mostly compile time. So only the kernels are optimised, and each large target
# parses the standard headers once. Other builds do neither, and so still show a missing #include.
set(kernel_options -O1)
if(PMNS_SANITIZE MATCHES "address" AND CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  # Inline checks on every access of an unrolled kernel take minutes to compile. AddressSanitizer
  # still checks each access, by a call, and undefined arithmetic traps with SIGILL.
  list(APPEND kernel_options -fsanitize-address-outline-instrumentation
    -fno-sanitize-address-use-after-scope -fno-sanitize=null,pointer-overflow,object-size,alignment
    -fsanitize-trap=undefined)
endif()
foreach(isa IN LISTS PMNS_TARGETS)
  foreach(kernels pmns_internal_${isa} pmns_gen_internal_${isa} pmns_curves_internal_${isa})
    if(TARGET ${kernels})
      target_compile_options(${kernels} PRIVATE ${kernel_options})
    endif()
  endforeach()
endforeach()

set(common_headers <gmpxx.h> <algorithm> <chrono> <filesystem> <functional> <map> <memory> <optional>
  <random> <span> <string> <vector>)
foreach(target pmns_internal pmns_gen_internal pmns_curves_internal pmns_bench pmns_cli)
  if(TARGET ${target})
    target_precompile_headers(${target} PRIVATE ${common_headers} <fmt/format.h>)
  endif()
endforeach()
foreach(target pmns_tests pmns_bench_tests pmns_curve_tests)
  if(TARGET ${target})
    target_precompile_headers(${target} PRIVATE ${common_headers} <gmock/gmock.h>)
  endif()
endforeach()
