# pmns::pmns, pmns::gen and pmns::curves, static or shared as BUILD_SHARED_LIBS says. They reuse the
# objects of the internal archives that the program and the tests link, without their private
# headers.
function(pmns_add_public_library target internal export_name output_name)
  get_target_property(kernels ${internal} SOURCES)
  list(FILTER kernels INCLUDE REGEX "TARGET_OBJECTS")
  add_library(${target} $<TARGET_OBJECTS:${internal}> ${kernels})
  add_library(pmns::${export_name} ALIAS ${target})
  add_dependencies(${target} ${internal})

  # Before 1.0, a new minor version may change the binary interface.
  set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${export_name} OUTPUT_NAME ${output_name} LINKER_LANGUAGE CXX
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    INSTALL_RPATH $ORIGIN LINK_DEPENDS ${exports})
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
endfunction()

pmns_add_public_library(pmns_library pmns_internal pmns pmns)
target_compile_features(pmns_library PUBLIC cxx_std_20)
target_include_directories(pmns_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(pmns_library
  PUBLIC PkgConfig::PMNS_GMP PRIVATE OpenMP::OpenMP_CXX Threads::Threads)

if(PMNS_BUILD_GENERATOR)
  pmns_add_public_library(pmns_gen pmns_gen_internal gen pmns_gen)
  target_link_libraries(pmns_gen PUBLIC pmns_library PRIVATE FLINT::flint)
  if(BUILD_SHARED_LIBS)
    # The generator evaluates the bounds, which libpmns hides. They keep no state, so it can carry a
    # hidden copy. libpmns comes first on the line, and so still supplies all that it exports.
    target_link_libraries(pmns_gen PRIVATE $<TARGET_FILE:pmns_internal> OpenMP::OpenMP_CXX)
    target_link_options(pmns_gen PRIVATE LINKER:--exclude-libs,ALL)
  endif()
endif()

if(PMNS_BUILD_CURVES)
  pmns_add_public_library(pmns_curves pmns_curves_internal curves pmns_curves)
  target_link_libraries(pmns_curves PUBLIC pmns_library PRIVATE OpenSSL::Crypto)
  if(NOT PMNS_INSTALL)  # A parent project compiles it only by linking it.
    set_target_properties(pmns_curves PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  if(BUILD_SHARED_LIBS)
    # As the generator does. Its hidden copy of the batches has a pool of threads of its own.
    target_link_libraries(pmns_curves
      PRIVATE $<TARGET_FILE:pmns_internal> OpenMP::OpenMP_CXX Threads::Threads)
    target_link_options(pmns_curves PRIVATE LINKER:--exclude-libs,ALL)
  endif()
endif()
