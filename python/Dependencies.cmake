# What the library needs, when pip builds it. pip supplies fmt and nlohmann-json, and nothing here
# uses pkg-config, so that a compiler and GMP are enough.
find_path(PMNS_GMPXX_INCLUDE gmpxx.h)
find_path(PMNS_GMP_INCLUDE gmp.h)
find_library(PMNS_GMPXX_LIBRARY gmpxx)
find_library(PMNS_GMP_LIBRARY gmp)
if(NOT (PMNS_GMPXX_INCLUDE AND PMNS_GMP_INCLUDE AND PMNS_GMPXX_LIBRARY AND PMNS_GMP_LIBRARY))
  message(FATAL_ERROR "pmns needs GMP with its C++ interface (gmpxx.h), and it is missing. "
    "Install libgmp-dev on Debian or Ubuntu, or gmp-devel and gmp-c++ on Fedora. "
    "For a copy elsewhere, put its prefix in CMAKE_PREFIX_PATH.")
endif()
add_library(PkgConfig::PMNS_GMP INTERFACE IMPORTED)
target_include_directories(PkgConfig::PMNS_GMP INTERFACE ${PMNS_GMPXX_INCLUDE} ${PMNS_GMP_INCLUDE})
target_link_libraries(PkgConfig::PMNS_GMP INTERFACE ${PMNS_GMPXX_LIBRARY} ${PMNS_GMP_LIBRARY})

find_package(Threads REQUIRED)
find_package(OpenMP COMPONENTS CXX)
if(NOT OpenMP_FOUND)
  message(FATAL_ERROR "pmns needs the compiler's OpenMP runtime, and it is missing. "
    "GCC comes with one. For Clang, install libomp-dev.")
endif()

# `folder` is where the PyPI package keeps the header. A build without isolation takes the system's.
function(pmns_header_library target header folder packages)
  string(MAKE_C_IDENTIFIER PMNS_${header} found)
  find_path(${found} ${header} PATH_SUFFIXES ${folder})
  if(NOT ${found})
    message(FATAL_ERROR "pmns needs ${header}, and it is missing. Install ${packages}.")
  endif()
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${${found}})
endfunction()

pmns_header_library(fmt::fmt-header-only fmt/format.h cmeel.prefix/include
  "cmeel-fmt from PyPI, or Debian's libfmt-dev")
target_compile_definitions(fmt::fmt-header-only INTERFACE FMT_HEADER_ONLY=1)
# fmt 12 deprecates the only way that fmt 8 has to read a format string.
target_compile_options(fmt::fmt-header-only INTERFACE -Wno-deprecated-declarations)
pmns_header_library(nlohmann_json::nlohmann_json nlohmann/json.hpp nlohmann_json/include
  "nlohmann-json from PyPI, or Debian's nlohmann-json3-dev")

if(NOT PMNS_BUILD_GENERATOR)
  message(STATUS "Building without FLINT (libflint-dev): everything will work but pmns.generate")
endif()
