cmake_minimum_required(VERSION 3.21)
project(pmns VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Modular arithmetic in the Polynomial Modular Number System")

set(PMNS_OLDEST_GNU 11)
set(PMNS_OLDEST_Clang 14)
if(NOT DEFINED PMNS_OLDEST_${CMAKE_CXX_COMPILER_ID})
  message(WARNING "pmns is tested only with GCC and Clang, not ${CMAKE_CXX_COMPILER_ID}")
elseif(CMAKE_CXX_COMPILER_VERSION VERSION_LESS PMNS_OLDEST_${CMAKE_CXX_COMPILER_ID})
  message(FATAL_ERROR "pmns needs GCC ${PMNS_OLDEST_GNU} or Clang ${PMNS_OLDEST_Clang} or later, "
    "and ${CMAKE_CXX_COMPILER} is version ${CMAKE_CXX_COMPILER_VERSION}")
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(CMakeDependentOption)
include(GNUInstallDirs)

# Inside another project, the generator is built if FLINT is there, and nothing else is needed.
find_package(FLINT QUIET)
if(PROJECT_IS_TOP_LEVEL OR FLINT_FOUND)
  set(generator_by_default ON)
else()
  set(generator_by_default OFF)
endif()
option(PMNS_BUILD_GENERATOR "Build pmns::gen, which needs FLINT" ${generator_by_default})
cmake_dependent_option(PMNS_BUILD_PROGRAM "Build the pmns program"
  ${PROJECT_IS_TOP_LEVEL} PMNS_BUILD_GENERATOR OFF)
cmake_dependent_option(PMNS_BUILD_TESTS "Build the tests"
  ${PROJECT_IS_TOP_LEVEL} PMNS_BUILD_GENERATOR OFF)
cmake_dependent_option(PMNS_BUILD_EXAMPLES "Build the examples"
  ${PROJECT_IS_TOP_LEVEL} PMNS_BUILD_GENERATOR OFF)
cmake_dependent_option(PMNS_BUILD_FUZZERS "Build the libFuzzer targets, with Clang"
  OFF "PMNS_BUILD_PROGRAM;PMNS_BUILD_TESTS" OFF)
option(PMNS_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(PMNS_WERROR "Treat warnings as errors" OFF)
set(PMNS_SANITIZE "" CACHE STRING "The value of -fsanitize=, such as address,undefined")

include(cmake/CompilerSettings.cmake)
include(cmake/Kernels.cmake)

find_package(PkgConfig REQUIRED)
pkg_check_modules(PMNS_GMP REQUIRED IMPORTED_TARGET gmpxx>=6.2 gmp>=6.2)
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

add_subdirectory(src)
if(PMNS_BUILD_GENERATOR)
  find_package(FLINT REQUIRED)
  add_subdirectory(gen)
endif()
include(cmake/PublicLibraries.cmake)

if(PMNS_BUILD_PROGRAM)
  add_subdirectory(bench)
  add_subdirectory(cli)
endif()
if(PMNS_BUILD_TESTS)
  enable_testing()
  find_package(GTest 1.11 REQUIRED)
  include(GoogleTest)
  add_subdirectory(tests)
endif()
if(PMNS_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(PMNS_SANITIZE)
  include(cmake/SanitizerSpeed.cmake)
endif()
if(PMNS_INSTALL)
  include(cmake/Install.cmake)
endif()
