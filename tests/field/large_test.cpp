// The sizes that take seconds to generate. Builds with sanitizers leave these out.
#include "bench/memory.hpp"
#include "tests/stack.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

// The largest generations are the deepest, so they also show that each fits in a small stack.
Parameters generated(const mpz_class& modulus, const GenerateOptions& options = {}) {
  std::optional<Parameters> parameters;
  on_small_stack([&] { parameters = generate(modulus, options); }, kDeepInGmpKib);
  return parameters.value();
}

long bytes_held(const Parameters& parameters) {
  const long before = bench::heap_in_use();
  const Field field(parameters);
  return bench::heap_in_use() - before;
}

TEST(Large, ThePapersSystemRunsOnSixThreads) {
  const Parameters parameters =
      generated(named_prime("modp8192"), {.method = Method::red64, .external = "X^189 - 2"});
  check_everywhere(parameters, 20);
  const auto alone = check_field(Field(parameters), parameters, 3);
  EXPECT_TRUE(check_field(Field(parameters, {.threads = 2}), parameters, 3) == alone);
  EXPECT_TRUE(check_field(Field(parameters, {6, Scheduler::pthread}), parameters, 3) == alone);
  EXPECT_TRUE(check_field(Field(parameters, {6, Scheduler::openmp}), parameters, 3) == alone);
  EXPECT_LT(bytes_held(parameters), 2 << 20);
}

TEST(Large, TheOtherWordMethodsReach8192Bits) {
  for (const Method method : {Method::toeplitz, Method::red128, Method::toeplitz128}) {
    const Parameters parameters = generated(named_prime("modp8192"), {.method = method});
    check_everywhere(parameters, 10);
    check_field(Field(parameters, {.threads = 2}), parameters, 3);
  }
}

TEST(Large, ASpectralFieldIsSmall) {
  const Parameters parameters = generated(named_prime("modp8192"), {.method = Method::spectral});
  const long held = bytes_held(parameters);
  EXPECT_GT(held, 32 << 10);
  EXPECT_LT(held, 256 << 10);
  // A large block may or may not get whole pages of its own.
  EXPECT_LT(std::abs(bytes_held(parameters) - held), 8 << 10) << "the measure is not steady";
}

TEST(Large, AResidueFieldTakesUnderAMebibyte) {
  const Parameters parameters = generated(named_prime("modp8192"), {.method = Method::residue});
  EXPECT_EQ(parameters.n(), 64);
  EXPECT_LT(bytes_held(parameters), 1 << 20);
  check_everywhere(parameters, 10);
}

TEST(Large, SpectralAndResidueReachTheLimit) {
  const mpz_class p = detail::power_of_two(kMaxModulusBits) - 13797;
  for (const Method method : {Method::spectral, Method::residue}) {
    check_everywhere(generated(p, {.method = method}), 10);
  }
}

TEST(Large, TwoWordsGoPast8192Bits) {
  check_everywhere(generated(detail::power_of_two(9689) - 1, {.method = Method::toeplitz128}), 3);
}

}  // namespace
}  // namespace pmns::test
