find_package(CLI11 2.1 REQUIRED)
find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)

# Everything but the argument parser, so that the tests and the fuzzers can link it.
add_library(pmns_cli STATIC
  commands/commands.cpp
  commands/constants.cpp
  commands/emit_command.cpp
  commands/prime_command.cpp
  emit/emit.cpp
  emit/halves_template.cpp
  emit/templates.cpp
  file_guard.cpp
  input/digits.cpp
  input/expression.cpp
  input/key_file.cpp
  input/lines.cpp
  input/modulus.cpp
  input/statements.cpp
  pattern.cpp
  progress.cpp
  soak/calls.cpp
  soak/dice.cpp
  soak/soak.cpp
  soak/soak_program.cpp)
target_include_directories(pmns_cli PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(pmns_cli
  PUBLIC pmns_gen_internal pmns_internal
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto pmns_warnings)

add_executable(pmns main.cpp commands/bench_command.cpp commands/bench_run.cpp)
target_link_libraries(pmns PRIVATE pmns_cli pmns_bench CLI11::CLI11 fmt::fmt pmns_warnings)
target_compile_definitions(pmns PRIVATE PMNS_VERSION="${PROJECT_VERSION}")
set_target_properties(pmns PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Arguments and input gain nothing from -O3, which doubles the time to compile them.
target_compile_options(pmns PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_options(pmns_cli PRIVATE $<$<CONFIG:Release>:-O1>)
