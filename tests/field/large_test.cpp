// The sizes that take seconds to generate. Builds with sanitizers leave these out.
#include <malloc.h>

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

std::size_t heap_bytes() {
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

std::size_t bytes_held(const Parameters& parameters) {
  (void)Field(parameters);  // fills the allocator's own caches, which count as used
  const std::size_t before = heap_bytes();
  const Field field(parameters);
  return heap_bytes() - before;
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
  EXPECT_LT(bytes_held(generated(named_prime("modp8192"))), 256 << 10);
}

TEST(Large, SpectralReachesTheLimit) {
  const mpz_class p = detail::power_of_two(kMaxModulusBits) - 13797;
  const Parameters parameters = generated(p);
  EXPECT_EQ(parameters.method(), Method::spectral);
  check_everywhere(parameters, 10);
}

TEST(Large, TwoWordsGoPast8192Bits) {
  check_everywhere(generated(detail::power_of_two(9689) - 1, {.method = Method::toeplitz128}), 3);
}

}  // namespace
}  // namespace pmns::test
