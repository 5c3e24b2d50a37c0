if(NOT PMNS_BUILD_FUZZERS)
  return()
endif()

target_compile_options(pmns_cli PRIVATE -fsanitize=fuzzer-no-link)

# A fuzzer gets its own copy of the library's sources that it explores, compiled to report coverage.
# The same option on the whole library would slow the suite that shares this build.
function(pmns_add_fuzzer name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/ OUTPUT_VARIABLE explored)
  # The library's own copies must stay objects of their own, which the linker can pass over.
  set_source_files_properties(${explored} TARGET_DIRECTORY pmns_internal
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  add_executable(fuzz_${name} ${name}.cpp ${explored})
  set_target_properties(fuzz_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_${name} PRIVATE
    pmns_cli fmt::fmt nlohmann_json::nlohmann_json pmns_warnings)
endfunction()

pmns_add_fuzzer(modulus support/text.cpp)
target_sources(fuzz_modulus PRIVATE spelling.cpp)
pmns_add_fuzzer(polynomial math/polynomial.cpp)
pmns_add_fuzzer(parameters parameters/parameter_file.cpp parameters/verify.cpp)
