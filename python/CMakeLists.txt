# The module pmns._native. The build folder gets the whole package, in python/pmns.
find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "The package needs Python 3.10 or later and its headers: python3-dev on Debian")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# The domain gives the module function types of its own, which it makes picklable.
nanobind_add_module(pmns_python NB_DOMAIN pmns NB_SUPPRESS_WARNINGS PROTECT_STACK
  src/calls.cpp
  src/curves.cpp
  src/element.cpp
  src/field.cpp
  src/fixed_base.cpp
  src/integers.cpp
  src/module.cpp
  src/parameters.cpp
  src/powers.cpp
  src/primes.cpp
  src/rsa.cpp)
set(package ${CMAKE_CURRENT_BINARY_DIR}/pmns)
set_target_properties(pmns_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
target_include_directories(pmns_python PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(pmns_python PRIVATE pmns::curves pmns::pmns fmt::fmt-header-only pmns_warnings)
target_link_options(pmns_python PRIVATE LINKER:--exclude-libs,ALL)
if(PMNS_BUILD_GENERATOR)
  target_link_libraries(pmns_python PRIVATE pmns::gen)
  target_compile_definitions(pmns_python PRIVATE PMNS_HAS_GENERATOR)
endif()

if(SKBUILD)
  install(TARGETS pmns_python DESTINATION pmns)
  install(TARGETS pmns_preload pmns_engine DESTINATION pmns/lib)
  return()
endif()

file(MAKE_DIRECTORY ${package}/lib)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} pmns/*.py* pmns/py.typed)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${CMAKE_CURRENT_BINARY_DIR}/${source} SYMBOLIC)
endforeach()

foreach(library libpmns-preload.so libpmns-engine.so)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/${library} ${package}/lib/${library} SYMBOLIC)
endforeach()

if(PMNS_BUILD_TESTS)
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -B -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/tests)
  set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()
