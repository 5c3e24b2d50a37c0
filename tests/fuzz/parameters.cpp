#include <cstdint>
#include <cstdlib>
#include <optional>
#include <pmns/pmns.hpp>
#include <string>

/// Any bytes are refused with a pmns::Error, or give a system that computes correctly, on operands
/// at its bounds too.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // The checksum would refuse nearly every mutation, whatever the bounds made of it.
  std::string text(reinterpret_cast<const char*>(data), size);
  if (const auto at = text.find(",\n  \"checksum\""); at != text.npos) text.replace(at, size, "}");

  std::optional<pmns::Parameters> parameters;
  try {
    parameters = pmns::Parameters::from_json(text);
  } catch (const pmns::Error&) {
    return 0;
  }
  const pmns::Field field(*parameters);
  const mpz_class& p = field.modulus();
  const mpz_class bound = (parameters->system().rho - 1) * (parameters->delta() + 1);
  pmns::Element a =
      field.from_coefficients(pmns::Polynomial(static_cast<std::size_t>(parameters->n()), bound));
  const mpz_class x = field.to_integer(a);
  field.mul(a, a, a);
  field.add(a, a, field.from_integer(p / 3));
  if (field.to_integer(a) != (x * x + p / 3) % p) std::abort();
  return 0;
}
