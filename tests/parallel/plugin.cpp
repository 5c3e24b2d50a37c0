// A module that carries the library, for a test to load and unload.
#include <pmns/pmns.hpp>

extern "C" __attribute__((visibility("default"))) bool pmns_run_batch() {
  const pmns::Field field(pmns::Parameters::load(PMNS_TEST_DATA "/toeplitz.json"), {.threads = 3});
  std::vector powers(64, field.from_integer(2));
  field.pow_batch(powers, powers, std::vector<mpz_class>(64, 10));
  return field.to_integer(powers.back()) == 1024;
}
