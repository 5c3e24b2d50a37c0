// Counts calls of operator new and of GMP's allocator. Builds with sanitizers leave this out.
#include <atomic>
#include <cstdlib>

#include "tests/support.hpp"

namespace {

std::atomic<long> allocations{0};

void* counted(void* memory) {
  ++allocations;
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace

void* operator new(std::size_t size) { return counted(std::malloc(size)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return counted(std::aligned_alloc(static_cast<std::size_t>(alignment), size));
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }

namespace pmns::test {
namespace {

TEST(Allocation, ArithmeticDoesNone) {
  mp_set_memory_functions([](std::size_t size) { return counted(std::malloc(size)); }, nullptr,
                          nullptr);
  for (const Method method : kMethods) {
    for (const int threads : {1, 2}) {
      const Field field(generate(named_prime("modp1536"), {.method = method}),
                        {.threads = threads});
      const long at_first = allocations;
      Element a = field.from_integer(12345);
      const long before = allocations;
      EXPECT_GT(before, at_first);
      field.mul(a, a, a);
      field.sqr(a, a);
      for (int i = 0; i < 10; ++i) field.add(a, a, a);
      field.neg(a, a);
      field.sub(a, a, a);
      EXPECT_EQ(allocations, before) << to_string(method);
    }
  }
}

}  // namespace
}  // namespace pmns::test
