find_package(OpenSSL REQUIRED COMPONENTS Crypto)
add_executable(pmns_curve_tests
  curves_test.cpp
  unmasked_test.cpp
  ecdsa_test.cpp
  eddsa_test.cpp
  encoding_test.cpp
  msm_test.cpp)
target_link_libraries(pmns_curve_tests PRIVATE pmns_curves_internal pmns_gen_internal
  OpenSSL::Crypto GTest::gmock GTest::gtest_main pmns_warnings)
target_compile_options(pmns_curve_tests PRIVATE -O0)  # The time goes to the library.
gtest_discover_tests(pmns_curve_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

if(NOT PMNS_SANITIZE)
  foreach(isa IN LISTS PMNS_TARGETS PMNS_IFMA_TARGETS)
    add_test(NAME curve_kernel_symbols_${isa}
      COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DTARGET=${isa}
        "-DOBJECTS=$<TARGET_OBJECTS:pmns_curves_internal_${isa}>"
        -P ${PROJECT_SOURCE_DIR}/tests/simd/kernel_symbols.cmake)
  endforeach()
endif()

if(TARGET pmns_memory_tests)
  target_link_libraries(pmns_memory_tests PRIVATE pmns_curves_internal)
  target_compile_definitions(pmns_memory_tests PRIVATE PMNS_HAS_CURVES)
endif()

if(TARGET pmns_trace_tests)
  target_sources(pmns_trace_tests PRIVATE trace_test.cpp)
  target_link_libraries(pmns_trace_tests PRIVATE pmns_curves_internal)
endif()

if(TARGET pmns_constant_time)
  add_executable(pmns_curve_constant_time constant_time.cpp)
  target_link_libraries(pmns_curve_constant_time PRIVATE pmns::curves pmns_warnings)
  target_compile_options(pmns_curve_constant_time PRIVATE -O0)
  add_test(NAME curve_constant_time
    COMMAND ${PMNS_MEMCHECK} $<TARGET_FILE:pmns_curve_constant_time>)
elseif(NOT PMNS_SANITIZE)
  pmns_add_skipped_test(curve_constant_time "needs valgrind and a release build")
endif()
