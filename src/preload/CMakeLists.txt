# The engine takes the objects that it needs, and not OpenMP's runtime, which may bind a thread or
# print as it loads. It runs on one thread, so it never looks up those functions.
add_library(pmns_engine MODULE engine.cpp)
add_dependencies(pmns_engine pmns_internal)
target_link_libraries(pmns_engine PRIVATE $<TARGET_FILE:pmns_internal> PkgConfig::PMNS_GMP
  Threads::Threads fmt::fmt-header-only pmns_warnings)
target_link_options(pmns_engine PRIVATE LINKER:--exclude-libs,ALL,--gc-sections,-z,lazy)

# Only GMP's header: a program may have no GMP, or another one.
add_library(pmns_preload MODULE shim.cpp)
add_dependencies(pmns_preload pmns_engine)
target_compile_definitions(pmns_preload PRIVATE PMNS_ENGINE="$<TARGET_FILE_NAME:pmns_engine>")
target_compile_options(pmns_preload PRIVATE -O2 -fno-exceptions)
target_link_libraries(pmns_preload PRIVATE ${CMAKE_DL_LIBS} Threads::Threads pmns_warnings)
target_link_options(pmns_preload PRIVATE LINKER:--as-needed -static-libgcc)
set_target_properties(pmns_preload PROPERTIES INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)

foreach(part engine preload)
  target_include_directories(pmns_${part} PRIVATE ${PROJECT_SOURCE_DIR}/src
    ${PROJECT_SOURCE_DIR}/include $<TARGET_PROPERTY:PkgConfig::PMNS_GMP,INTERFACE_INCLUDE_DIRECTORIES>)
  set_target_properties(pmns_${part} PROPERTIES OUTPUT_NAME pmns-${part}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
