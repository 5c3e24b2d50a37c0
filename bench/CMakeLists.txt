find_package(benchmark 1.6 REQUIRED)
find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)

# The sources with timed loops keep -O3, and each is compiled alone, so that no neighbour changes
# what is inlined. The rest time nothing but whole calls to a library.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB timed contestants/*.cpp curves/products.cpp)
list(FILTER timed EXCLUDE REGEX "/(baselines|operands)[.]cpp$")
list(REMOVE_ITEM sources ${timed})
add_library(pmns_timed OBJECT ${timed})
add_library(pmns_bench STATIC ${sources} $<TARGET_OBJECTS:pmns_timed>)
target_compile_options(pmns_bench PRIVATE $<$<CONFIG:Release>:-O1>)
foreach(target pmns_timed pmns_bench)
  target_link_libraries(${target}
    PUBLIC pmns_curves_internal pmns_gen_internal pmns_internal OpenMP::OpenMP_CXX
    PRIVATE benchmark::benchmark FLINT::flint fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto
            ${CMAKE_DL_LIBS} pmns_warnings)
endforeach()

# Cached parameters are filed under a digest of the generator, so a changed one starts afresh.
file(GLOB generator_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/gen/*.?pp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${generator_sources})
set(digest "")
foreach(source IN LISTS generator_sources)
  file(SHA256 ${source} source_digest)
  string(SHA256 digest "${digest}${source_digest}")
endforeach()
string(SUBSTRING "${digest}" 0 12 digest)

target_compile_definitions(pmns_bench PRIVATE
  PMNS_VERSION="${PROJECT_VERSION}" PMNS_BENCHMARK_VERSION="${benchmark_VERSION}"
  PMNS_BUILD_TYPE="$<CONFIG>" PMNS_GENERATOR_ID="${PROJECT_VERSION}-${digest}"
  PMNS_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")

# Google Benchmark 1.8 wants a unit after a time, and earlier versions refuse one.
target_compile_definitions(pmns_bench PRIVATE
  PMNS_BENCHMARK_TIME_SUFFIX="$<$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>:s>")
