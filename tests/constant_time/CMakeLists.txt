function(pmns_add_skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped")
endfunction()

# A debug build asserts on its results, which is a branch on secrets.
if(NOT CMAKE_BUILD_TYPE MATCHES "Rel")
  pmns_add_skipped_test(constant_time "needs a release build")
  return()
endif()

find_program(VALGRIND valgrind)
find_path(VALGRIND_INCLUDE valgrind/memcheck.h)
if(VALGRIND AND VALGRIND_INCLUDE)
  add_executable(pmns_constant_time valgrind.cpp)
  target_link_libraries(pmns_constant_time PRIVATE pmns_gen_internal pmns_warnings)
  target_compile_options(pmns_constant_time PRIVATE -O0)
  set(PMNS_MEMCHECK ${VALGRIND} --quiet --suppressions=${CMAKE_CURRENT_SOURCE_DIR}/reveal.supp
    CACHE INTERNAL "")
  add_test(NAME constant_time COMMAND ${PMNS_MEMCHECK} $<TARGET_FILE:pmns_constant_time>)
else()
  pmns_add_skipped_test(constant_time "needs valgrind")
endif()

# Zydis 4 is the first with this header.
find_path(ZYDIS_INCLUDE Zydis/Disassembler.h)
find_library(ZYDIS Zydis)
if(ZYDIS AND ZYDIS_INCLUDE AND "avx512" IN_LIST PMNS_TARGETS)
  add_executable(pmns_trace_tests trace.cpp trace_test.cpp)
  target_include_directories(pmns_trace_tests SYSTEM PRIVATE ${ZYDIS_INCLUDE})
  target_link_libraries(pmns_trace_tests
    PRIVATE pmns_gen_internal ${ZYDIS} GTest::gtest_main pmns_warnings)
  target_compile_options(pmns_trace_tests PRIVATE -O1)  # Its inline functions are stepped through too.
  gtest_discover_tests(pmns_trace_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES PROCESSORS 2)
else()
  pmns_add_skipped_test(Trace "needs x86-64 and Zydis 4")
endif()
