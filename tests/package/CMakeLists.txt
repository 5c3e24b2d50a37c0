# An outside project, which scripts/check-packages builds. It is not part of the main build.
cmake_minimum_required(VERSION 3.21)
project(pmns_consumer LANGUAGES CXX)

if(PMNS_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(pmns GIT_REPOSITORY ${PMNS_GIT_URL} GIT_TAG ${PMNS_GIT_TAG})
  FetchContent_MakeAvailable(pmns)
else()
  find_package(pmns 0.1 REQUIRED)
endif()

add_executable(load_only load_only.cpp)
target_link_libraries(load_only PRIVATE pmns::pmns)

add_executable(with_curves with_curves.cpp)
target_link_libraries(with_curves PRIVATE pmns::curves)

if(TARGET pmns::gen)
  add_executable(with_generator with_generator.cpp)
  target_link_libraries(with_generator PRIVATE pmns::gen)
endif()
