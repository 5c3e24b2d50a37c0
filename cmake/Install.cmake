include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/pmns)

install(TARGETS pmns_library EXPORT pmnsTargets)
install(EXPORT pmnsTargets NAMESPACE pmns:: DESTINATION ${package_dir})
install(DIRECTORY include/pmns TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
if(PMNS_BUILD_GENERATOR)
  install(TARGETS pmns_gen EXPORT pmnsGenTargets)
  install(EXPORT pmnsGenTargets NAMESPACE pmns:: DESTINATION ${package_dir})
  install(FILES cmake/FindFLINT.cmake DESTINATION ${package_dir})
endif()
if(PMNS_BUILD_CURVES)
  install(TARGETS pmns_curves EXPORT pmnsCurvesTargets)
  install(EXPORT pmnsCurvesTargets NAMESPACE pmns:: DESTINATION ${package_dir})
endif()
if(TARGET pmns_preload)
  install(TARGETS pmns_preload pmns_engine LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
if(PMNS_BUILD_PROGRAM)
  install(TARGETS pmns)
endif()

configure_package_config_file(cmake/pmnsConfig.cmake.in pmnsConfig.cmake
  INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(pmnsConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/pmnsConfig.cmake ${PROJECT_BINARY_DIR}/pmnsConfigVersion.cmake
  DESTINATION ${package_dir})

# Paths are relative to the .pc file, so that an unpacked archive works wherever it is. A static
# library's own needs go on the Libs line, since no shared one is installed to make them optional.
function(pmns_install_pkg_config name library description requires needs)
  file(RELATIVE_PATH to_includes
    ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  if(BUILD_SHARED_LIBS)
    set(needs "")
  endif()
  configure_file(cmake/pmns.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

if(OpenMP_omp_LIBRARY)
  set(openmp ${OpenMP_omp_LIBRARY})  # LLVM's runtime is outside the linker's default path.
else()
  set(openmp -lgomp)
endif()
pmns_install_pkg_config(pmns pmns "${PROJECT_DESCRIPTION}" "gmpxx gmp"
  "${openmp} -lstdc++ -lm -pthread")
if(PMNS_BUILD_GENERATOR)
  cmake_path(GET FLINT_LIBRARY PARENT_PATH flint_dir)
  pmns_install_pkg_config(pmns-gen pmns_gen "The parameter generator of pmns"
    "pmns = ${PROJECT_VERSION}" "-L${flint_dir} -lflint")
endif()
if(PMNS_BUILD_CURVES)
  pmns_install_pkg_config(pmns-curves pmns_curves "The elliptic curves of pmns"
    "pmns = ${PROJECT_VERSION}" -lcrypto)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_VENDOR "The pmns authors")
  set(CPACK_PACKAGE_CONTACT "The pmns authors")
  set(CPACK_PACKAGE_DESCRIPTION
    "A C++20 and C library, and a program, for fast arithmetic modulo large primes.")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION math)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgmp-dev, pkg-config")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libflint-dev, libssl-dev")
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "^${PROJECT_SOURCE_DIR}/build")
  include(CPack)
endif()
