// Measures glibc's heap. Builds with sanitizers leave this out.
#include <thread>

#include "bench/memory.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

TEST(Generator, LeavesNothingBehindWhenItsThreadExits) {
  const auto heap_after = [](int threads, const GenerateOptions& options) {
    for (int i = 0; i < threads; ++i) {
      std::thread([&] { error_of([&] { generate(named_prime("p521"), options); }); }).join();
    }
    return bench::heap_in_use();
  };
  const auto cancel = [](std::string_view stage, double done) {
    if (stage.starts_with("reducing") && done > 0.5) throw Error("cancelled");
  };
  for (const GenerateOptions& options : {GenerateOptions{}, GenerateOptions{.progress = cancel}}) {
    const long before = heap_after(2, options);
    EXPECT_LT(heap_after(10, options) - before, 10 << 10);  // FLINT's caches are 240 KiB a thread.
  }
}

}  // namespace
}  // namespace pmns::test
