add_executable(pmns_cli_tests
  commands/study_test.cpp
  emit/emit_test.cpp
  file_guard_test.cpp
  input/expression_test.cpp
  input/key_file_test.cpp
  input/modulus_test.cpp
  commands/prime_test.cpp
  commands/program_test.cpp workspace.cpp)
target_link_libraries(pmns_cli_tests PRIVATE pmns_cli GTest::gmock GTest::gtest_main pmns_warnings)
target_compile_definitions(pmns_cli_tests PRIVATE PMNS_PROGRAM="$<TARGET_FILE:pmns>")
target_compile_definitions(pmns_cli_tests PRIVATE
  PMNS_EMIT_DRIVER="${CMAKE_CURRENT_SOURCE_DIR}/emit/driver.c")
add_dependencies(pmns_cli_tests pmns)
target_compile_options(pmns_cli_tests PRIVATE -O0)  # Compiling takes longer than running.
gtest_discover_tests(pmns_cli_tests DISCOVERY_MODE PRE_TEST)
