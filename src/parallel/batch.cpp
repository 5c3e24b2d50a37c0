#include "parallel/batch.hpp"

#include <fmt/ranges.h>

#include <utility>

#include "parallel/threads.hpp"
#include "parallel/waiting.hpp"
#include "simd/rounding.hpp"
#include "support/probe.hpp"
#include "support/watch.hpp"

namespace pmns {
namespace detail {
namespace {

constexpr std::array<std::string_view, 2> kSchedulerNames = {"pthread", "openmp"};

class Batch final : public Task {
 public:
  // A chunk is small enough to balance the load, and large enough that the counter is seldom
  // contended.
  Batch(std::size_t count, std::size_t threads, const Item& body)
      : body_(body),
        count_(count),
        chunk_(threads == 1 ? count + 1 : count / (16 * threads) + 1),
        next_(chunk_) {}

  void lead() noexcept override {
    work_from(0);
    if (watch_ != nullptr) watch_helpers();
  }

  void help() noexcept override {
    Watch* const own = std::exchange(Watch::current, watch_);
    ++helping_.value;
    if (const std::size_t first = next_.fetch_add(chunk_); first < count_) {
      ++threads_;
      work_from(first);
    }
    Watch::current = own;
    --helping_.value;
    helping_.wake();
  }

  void finish(bool shared) const {
    if (shared) tell_probe(&Probe::shared, threads_);
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void work_from(std::size_t first) noexcept {
    const bool nested = std::exchange(in_batch, in_batch || count_ > 1);
    try {
      for (std::size_t i = first; i < count_ && !failed_; i = next_.fetch_add(chunk_)) {
        for (const std::size_t end = std::min(count_, i + chunk_); i < end; ++i) {
          checkpoint();
          body_(i);
        }
      }
    } catch (...) {
      fail();
    }
    in_batch = nested;
  }

  // Only the caller can poll, so it must do that until the last item is done.
  void watch_helpers() noexcept {
    spin_until([&] { return helping_.value == 0; }, 5 * kSpins);
    try {
      while (const std::uint32_t seen = helping_.value) {
        helping_.sleep(seen, Watch::kInterval / 2);
        checkpoint();
      }
    } catch (...) {
      fail();
    }
  }

  void fail() noexcept {
    if (!failed_.exchange(true)) failure_ = std::current_exception();
  }

  const Item& body_;
  std::size_t count_;
  std::size_t chunk_;
  Watch* watch_ = Watch::current;
  std::atomic<bool> failed_{false};
  std::exception_ptr failure_;
  alignas(128) std::atomic<std::size_t> next_;
  std::atomic<int> threads_{1};  // that have had work
  Beacon helping_;               // counts the helpers at work
};

}  // namespace

void for_each_index(std::size_t count, Threads threads, const Item& body) {
  threads = threads.at_most(count);
  Batch batch(count, threads.size(), body);
  if (threads.count == 1) {
    batch.lead();
  } else {
    const DefaultRounding rounding;  // LLVM's OpenMP computes in doubles as it starts.
    if (threads.scheduler != Scheduler::openmp || !run_with_openmp(batch, threads.count)) {
      run_on_pool(batch, threads.count);
    }
  }
  batch.finish(threads.count > 1);
}

void for_each_in_order(std::size_t count, Threads threads, const Item& body) {
  std::mutex mutex;
  std::atomic<std::size_t> failed{count};
  std::optional<Error> cause;
  for_each_index(count, threads, [&](std::size_t i) {
    try {
      if (i < failed) body(i);
    } catch (const Error& error) {
      const std::lock_guard lock(mutex);
      if (i > failed) return;
      failed = i;
      cause = error;
    }
  });
  if (cause) throw Error(*cause);
}

std::size_t common_length(std::initializer_list<std::size_t> lengths, bool broadcast) {
  std::optional<std::size_t> count;
  for (const std::size_t length : lengths) {
    if (broadcast && length == 1) continue;
    if (count && length != *count) {
      refuse(
          "the spans of a batch must have {}equal lengths, not {} and {}: one has nothing at "
          "index {}",
          broadcast ? "one value or " : "", fmt::join(lengths.begin(), lengths.end() - 1, ", "),
          lengths.end()[-1], broadcast ? std::min(*count, length) : std::min(lengths));
    }
    count = length;
  }
  return count.value_or(1);
}

}  // namespace detail

std::string_view to_string(Scheduler scheduler) {
  return detail::kSchedulerNames.at(static_cast<std::size_t>(scheduler));
}

Scheduler parse_scheduler(std::string_view name) {
  return static_cast<Scheduler>(detail::find_name("scheduler", name, detail::kSchedulerNames));
}

}  // namespace pmns
