foreach(example diffie_hellman rsa)
  add_executable(example_${example} ${example}.cpp)
  target_link_libraries(example_${example} PRIVATE pmns::gen pmns_warnings)
  set_target_properties(example_${example} PROPERTIES OUTPUT_NAME ${example})
endforeach()

if(PMNS_BUILD_TESTS)
  add_test(NAME example.diffie_hellman COMMAND example_diffie_hellman)
  add_test(NAME example.rsa
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/rsa_against_openssl $<TARGET_FILE:example_rsa>)
endif()

# These generate nothing, so they need no FLINT.
foreach(example elgamal paillier vdf)
  add_executable(example_${example} ${example}.cpp)
  target_link_libraries(example_${example} PRIVATE pmns::pmns pmns_warnings)
  set_target_properties(example_${example} PROPERTIES OUTPUT_NAME ${example})
  if(PMNS_BUILD_TESTS)
    add_test(NAME example.${example} COMMAND example_${example})
  endif()
endforeach()
