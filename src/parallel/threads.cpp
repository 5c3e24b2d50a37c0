#include "parallel/threads.hpp"

#include <bitset>
#include <pmns/field.hpp>

#include "parallel/cores.hpp"
#include "parallel/waiting.hpp"
#include "simd/rounding.hpp"
#include "support/signals.hpp"

namespace pmns::detail {
namespace {

constexpr std::chrono::seconds kIdleLife{1};

// One thread's place in the pool. There is no lock for a fork or an exit to find held: a caller
// owns the worker from moving it to `hired` until it is `idle` again.
class alignas(128) Worker {
 public:
  /// Returns false if the worker is in use, or cannot start.
  bool offer(Task& task, const Cores& cores) {
    if (!move(idle, hired) && !(move(absent, hired) && start())) return false;
    if (!CPU_EQUAL(&cores, &cores_)) confine(thread_, cores_ = cores);
    task_ = &task;
    publish(offered);
    return true;
  }

  /// Withdraws the offer, or waits for the work. A caller that sleeps frees its core for a worker
  /// that has lost its own, where one that yields would only lose a time slice.
  void dismiss() {
    if (move(offered, idle)) return;
    const auto done = [&] { return state_.value == finished; };
    if (!spin_until(done, 5 * kSpins)) {
      while (!done()) state_.sleep(working, kIdleLife);
    }
    state_.value = idle;
  }

  /// A worker in use means that the process is exiting, so its code will stay mapped.
  void close() {
    if (!move(idle, closed) && !move(absent, closed)) return;
    state_.wake();
    join();
  }

  void forget_after_fork() {
    if (state_.value == absent && !joinable_) return;
    state_.value = absent;
    state_.sleepers = 0;
    joinable_ = false;
  }

 private:
  enum State : std::uint32_t { absent, idle, hired, offered, working, finished, closed };

  bool move(std::uint32_t from, State to) {
    return state_.value == from && state_.value.compare_exchange_strong(from, to);
  }

  void publish(State state) {
    state_.value = state;
    state_.wake();
  }

  void join() {
    if (joinable_) pthread_join(thread_, nullptr);
    joinable_ = false;
  }

  bool start() {
    join();
    CPU_ZERO(&cores_);
    joinable_ = start_thread(thread_, serve, this) == 0;
    if (joinable_) return true;
    state_.value = absent;
    return false;
  }

  static void* serve(void* worker) noexcept {
    const DefaultRounding rounding;
    auto& self = *static_cast<Worker*>(worker);
    while (self.await_offer()) {
      if (!self.move(offered, working)) continue;
      self.task_->help();
      self.publish(finished);
    }
    return nullptr;
  }

  // Returns false when the thread is to end.
  bool await_offer() {
    std::uint32_t seen = idle;
    const auto called = [&] { return (seen = state_.value) == offered || seen == closed; };
    while (!spin_until(called) && !yield_until(called, kAwake)) {
      if (!state_.sleep(seen, kIdleLife) && move(idle, absent)) return false;
    }
    return seen == offered;
  }

  Beacon state_;
  Task* task_ = nullptr;
  pthread_t thread_{};
  bool joinable_ = false;
  Cores cores_{};
};

// Never destroyed, so that a batch in any static destructor finds them, if only closed.
constinit std::array<Worker, kMaxThreads - 1> workers;

unsigned forks = 0;  // written only in a new child, which has one thread

struct Lifetime {
  Lifetime() {
    pthread_atfork(nullptr, nullptr, [] {
      ++forks;
      for (Worker& worker : workers) worker.forget_after_fork();
    });
  }
  ~Lifetime() {
    for (Worker& worker : workers) worker.close();
  }
};

const Lifetime kLifetime;

}  // namespace

int start_thread(pthread_t& thread, void* (*run)(void*), void* argument) noexcept {
  const SignalsBlocked blocked;
  return pthread_create(&thread, nullptr, run, argument);
}

unsigned fork_count() { return forks; }

void run_on_pool(Task& task, int threads) noexcept {
  const Cores cores = allowed_cores();
  // Callers at the same time, and batches within batches, get more workers only up to the cores.
  const auto places =
      static_cast<std::size_t>(std::min(std::max(threads, CPU_COUNT(&cores)), kMaxThreads) - 1);
  std::bitset<kMaxThreads> mine;
  std::size_t end = 0;
  for (int wanted = threads - 1; wanted > 0 && end < places; ++end) {
    mine[end] = workers[end].offer(task, cores);
    if (mine[end]) --wanted;
  }
  task.lead();
  for (std::size_t i = 0; i < end; ++i) {
    if (mine[i]) workers[i].dismiss();
  }
}

}  // namespace pmns::detail
