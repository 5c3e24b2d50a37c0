# These link the public libraries, so a shared build also shows that all they use is exported.
add_executable(pmns_embedding_tests c_api_test.cpp rsa_test.cpp)
target_link_libraries(pmns_embedding_tests
  PRIVATE pmns::gen GTest::gmock GTest::gtest_main pmns_warnings)
target_compile_options(pmns_embedding_tests PRIVATE -O0)  # Compiling takes longer than running.
gtest_discover_tests(pmns_embedding_tests DISCOVERY_MODE PRE_TEST)
