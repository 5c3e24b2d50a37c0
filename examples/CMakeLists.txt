foreach(example diffie_hellman elgamal ladder matrix paillier rsa shamir vdf)
  add_executable(example_${example} ${example}.cpp)
  set_target_properties(example_${example} PROPERTIES OUTPUT_NAME ${example})
  # These three generate nothing, so they need no FLINT.
  if(example MATCHES "elgamal|paillier|vdf")
    target_link_libraries(example_${example} PRIVATE pmns::pmns pmns_warnings)
  else()
    target_link_libraries(example_${example} PRIVATE pmns::gen pmns_warnings)
  endif()
  if(PMNS_BUILD_TESTS AND NOT example STREQUAL rsa)
    add_test(NAME example.${example} COMMAND example_${example})
  endif()
endforeach()

if(PMNS_BUILD_TESTS)
  add_test(NAME example.rsa
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/rsa_against_openssl $<TARGET_FILE:example_rsa>)
endif()
