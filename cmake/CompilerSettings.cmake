if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  # A parent with no build type would otherwise get kernels that lose to GMP many times over.
  add_compile_options($<$<CONFIG:>:-O3>)
  add_compile_definitions($<$<CONFIG:>:NDEBUG>)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_library(pmns_warnings INTERFACE)
target_compile_options(pmns_warnings INTERFACE
  -Wall -Wextra -Wconversion $<$<BOOL:${PMNS_WERROR}>:-Werror>)

if(PMNS_SANITIZE)
  add_compile_options(-fsanitize=${PMNS_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${PMNS_SANITIZE})
endif()
