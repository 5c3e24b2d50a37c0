# pmns_add_traced_kernels(<source>) compiles a kernel source on traced doubles, into the namespace
# traced_LANES_REGISTERS, for the registers of SSE2, NEON, AVX2 and AVX-512.
function(pmns_add_traced_kernels source)
  string(MAKE_C_IDENTIFIER ${source} name)
  foreach(shape 2_16 2_32 4_16 8_32)
    string(REPLACE _ ";" counts ${shape})
    list(GET counts 0 lanes)
    list(GET counts 1 registers)
    set(objects pmns_traced_${name}_${shape})
    add_library(${objects} OBJECT ${PROJECT_SOURCE_DIR}/src/${source})
    target_include_directories(${objects} PRIVATE
      traced ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
    target_compile_definitions(${objects} PRIVATE PMNS_TARGET=traced_${shape}
      PMNS_TRACED_LANES=${lanes} PMNS_TRACED_REGISTERS=${registers})
    target_compile_options(${objects} PRIVATE -O0 -Wno-psabi)
    set_target_properties(${objects} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_sources(pmns_tracing_tests PRIVATE $<TARGET_OBJECTS:${objects}>)
  endforeach()
endfunction()

add_executable(pmns_tracing_tests
  ../spectral/tracing_test.cpp
  ../integer/twin/tracing_test.cpp
  lemmas.cpp
  trace.cpp
  trace_test.cpp)
pmns_add_traced_kernels(spectral/kernels.cpp)
pmns_add_traced_kernels(integer/twin/kernels.cpp)
target_link_libraries(pmns_tracing_tests
  PRIVATE pmns_gen_internal GTest::gmock GTest::gtest_main pmns_warnings)
target_compile_options(pmns_tracing_tests PRIVATE -O0 -ffp-contract=off)
gtest_discover_tests(pmns_tracing_tests DISCOVERY_MODE PRE_TEST)
