#include "math/polynomial.hpp"

#include <cstdint>
#include <cstdlib>
#include <pmns/error.hpp>

/// Any bytes give a polynomial or a pmns::Error. What is read survives being written out again.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pmns::detail;
  pmns::Polynomial polynomial;
  try {
    polynomial = parse_polynomial({reinterpret_cast<const char*>(data), size});
  } catch (const pmns::Error&) {
    return 0;
  }
  if (parse_polynomial(to_string(polynomial)) != polynomial) std::abort();
  return 0;
}
