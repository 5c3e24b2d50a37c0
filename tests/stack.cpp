#include "tests/stack.hpp"

#include <gtest/gtest.h>
#include <pthread.h>

#include <algorithm>
#include <future>
#include <vector>

namespace pmns::test {
namespace {

constexpr std::size_t kStackBytes = 128 << 10;

// Their guard is so large that no array can jump over it.
class SmallStacksByDefault {
 public:
  SmallStacksByDefault() {
    pthread_attr_t small;
    pthread_getattr_default_np(&before_);
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, kStackBytes);
    pthread_attr_setguardsize(&small, 8 * kStackBytes);
    EXPECT_EQ(pthread_setattr_default_np(&small), 0);
    pthread_attr_destroy(&small);
  }
  ~SmallStacksByDefault() {
    pthread_setattr_default_np(&before_);
    pthread_attr_destroy(&before_);
  }

 private:
  pthread_attr_t before_;
};

}  // namespace

// The action's own stack is painted, and is larger than it may use, so that an excess is measured.
void on_small_stack(const std::function<void()>& action, int most_kib) {
  constexpr char kPaint = 0x5a;
  const SmallStacksByDefault defaults;
  std::vector<char> stack(8 * kStackBytes, kPaint);
  std::packaged_task<void()> task(action);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack.data(), stack.size());
  pthread_t thread;
  const auto run = [](void* argument) -> void* {
    (*static_cast<decltype(task)*>(argument))();
    return nullptr;
  };
  ASSERT_EQ(pthread_create(&thread, &attributes, run, &task), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  task.get_future().get();

  const auto used = stack.end() - std::ranges::find_if(stack, [](char c) { return c != kPaint; });
  testing::Test::RecordProperty("stack_bytes", static_cast<int>(used));
  EXPECT_LE(used, most_kib << 10);
}

}  // namespace pmns::test
