#include "parallel/batch.hpp"

#include <algorithm>
#include <atomic>
#include <exception>

#include "parallel/beacon.hpp"
#include "parallel/openmp.hpp"
#include "parallel/pool.hpp"
#include "parallel/tally.hpp"
#include "parallel/waiting.hpp"
#include "simd/rounding.hpp"
#include "support/watch.hpp"

namespace pmns::detail {
namespace {

class Batch final : public Task {
 public:
  // A chunk is small enough to balance the load, and large enough that the counter is seldom
  // contended.
  Batch(std::size_t count, int threads, const std::function<void(std::size_t)>& body)
      : body_(body),
        count_(count),
        chunk_(count / (16 * static_cast<std::size_t>(threads)) + 1),
        next_(chunk_) {}

  void lead() noexcept override {
    work_from(0);
    if (watch_ != nullptr) watch_helpers();
  }

  void help() noexcept override {
    const Watched watched(watch_);
    ++helping_.value;
    if (const std::size_t first = next_.fetch_add(chunk_); first < count_) {
      ++threads_;
      work_from(first);
    }
    --helping_.value;
    helping_.wake();
  }

  void finish() const {
    tally().add(threads_);
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void work_from(std::size_t first) noexcept {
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

  const std::function<void(std::size_t)>& body_;
  std::size_t count_;
  std::size_t chunk_;
  Watch* watch_ = Watched::current();
  std::atomic<bool> failed_{false};
  std::exception_ptr failure_;
  alignas(128) std::atomic<std::size_t> next_;
  std::atomic<int> threads_{1};  // that have had work
  Beacon helping_;               // counts the helpers at work
};

}  // namespace

void for_each_index(std::size_t count, int threads, Scheduler scheduler,
                    const std::function<void(std::size_t)>& body) {
  threads = static_cast<int>(std::min(count, static_cast<std::size_t>(threads)));
  if (threads <= 1) {
    for (std::size_t i = 0; i < count; ++i) {
      checkpoint();
      body(i);
    }
    return;
  }
  const DefaultRounding rounding;  // LLVM's OpenMP computes in doubles as it starts.
  Batch batch(count, threads, body);
  if (scheduler != Scheduler::openmp || !run_with_openmp(batch, threads)) {
    run_on_pool(batch, threads);
  }
  batch.finish();
}

}  // namespace pmns::detail
