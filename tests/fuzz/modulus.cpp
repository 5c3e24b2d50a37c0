#include "cli/input/modulus.hpp"

#include <cstdint>
#include <cstdlib>
#include <pmns/error.hpp>

/// Any bytes give a modulus or a pmns::Error. What is read survives being written out again.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  mpz_class value;
  try {
    value = pmns::cli::parse_modulus_file({reinterpret_cast<const char*>(data), size}).value;
  } catch (const pmns::Error&) {
    return 0;
  }
  if (pmns::cli::parse_modulus_file("0x" + value.get_str(16)).value != value) std::abort();
  return 0;
}
