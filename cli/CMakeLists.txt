find_package(CLI11 2.1 REQUIRED)
find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)

# Everything but the argument parser, so that the tests and the fuzzers can link it.
set(program main.cpp commands/bench_command.cpp commands/bench_run.cpp commands/run_command.cpp)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${program})
add_library(pmns_cli STATIC ${sources})
target_include_directories(pmns_cli PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(pmns_cli
  PUBLIC pmns_gen_internal pmns_internal
  PRIVATE FLINT::flint fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto pmns_warnings)

add_executable(pmns ${program})
target_link_libraries(pmns PRIVATE pmns_cli pmns_bench CLI11::CLI11 fmt::fmt pmns_warnings)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(pmns PRIVATE PMNS_VERSION="${PROJECT_VERSION}"
  PMNS_TO_LIBRARIES="${to_libraries}")
if(TARGET pmns_preload)
  add_dependencies(pmns pmns_preload)
endif()
set_target_properties(pmns PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Arguments and input gain nothing from -O3, which doubles the time to compile them.
target_compile_options(pmns PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_options(pmns_cli PRIVATE $<$<CONFIG:Release>:-O1>)
