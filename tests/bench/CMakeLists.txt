add_executable(pmns_bench_tests
  contestants_test.cpp curves_test.cpp program_test.cpp projection_test.cpp report_test.cpp
  store_test.cpp ../cli/workspace.cpp)
target_link_libraries(pmns_bench_tests
  PRIVATE pmns_bench nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main pmns_warnings)
target_compile_definitions(pmns_bench_tests PRIVATE PMNS_PROGRAM="$<TARGET_FILE:pmns>"
  PMNS_FIRST_REPORTS="${CMAKE_CURRENT_SOURCE_DIR}/first_release")
add_dependencies(pmns_bench_tests pmns)
target_compile_options(pmns_bench_tests PRIVATE -O0)  # Compiling takes longer than running.
gtest_discover_tests(pmns_bench_tests DISCOVERY_MODE PRE_TEST)
