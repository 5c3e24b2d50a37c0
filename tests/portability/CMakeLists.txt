# The library alone, and a check of it that needs only GMP. scripts/check-toolchain builds this with
# compilers for which the other dependencies, or the time to build everything, are lacking.
cmake_minimum_required(VERSION 3.21)
project(pmns_portability LANGUAGES CXX)

set(PMNS_BUILD_GENERATOR OFF)
set(PMNS_UNITY ON)
set(PMNS_WERROR ON)
add_subdirectory(../.. pmns EXCLUDE_FROM_ALL)

add_executable(agree agree.cpp)
target_compile_features(agree PRIVATE cxx_std_20)
target_link_libraries(agree PRIVATE pmns_internal pmns_warnings)
