file(READ ../data/residue.json fixture)
string(JSON modp2048 GET "${fixture}" modulus)
add_executable(pmns_preload_client client_test.cpp)
target_link_libraries(pmns_preload_client
  PRIVATE PkgConfig::PMNS_GMP GTest::gtest_main ${CMAKE_DL_LIBS} pmns_warnings)
target_compile_definitions(pmns_preload_client PRIVATE PMNS_MODP2048="${modp2048}")
target_compile_options(pmns_preload_client PRIVATE -O0)

add_executable(pmns_nettle_client nettle.cpp)
target_link_libraries(pmns_nettle_client PRIVATE hogweed nettle PkgConfig::PMNS_GMP pmns_warnings)

add_test(NAME preload COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:pmns>
  $<TARGET_FILE:pmns_preload> $<TARGET_FILE:pmns_preload_client> $<TARGET_FILE:pmns_nettle_client>)
