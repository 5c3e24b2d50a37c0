// Independent items on several threads, and errors that name the index at fault.
#pragma once
#include <atomic>
#include <mutex>
#include <pmns/field.hpp>

#include "support/text.hpp"

namespace pmns::detail {

struct Threads {
  /// A count that is not from 1 to kMaxThreads is an Error.
  Threads(int wanted = 1, Scheduler by = Scheduler::pthread) : count(wanted), scheduler(by) {
    if (count >= 1 && count <= kMaxThreads) return;
    refuse("the thread count must be from 1 to {}, not {}", kMaxThreads, count);
  }

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(count); }
  [[nodiscard]] Threads at_most(std::size_t most) const {
    return {static_cast<int>(std::clamp<std::size_t>(most, 1, size())), scheduler};
  }

  int count;
  Scheduler scheduler;
};

/// Whether this thread is at one of several items. The others have theirs, so it shares no product.
inline constinit thread_local bool in_batch = false;

using Item = std::function<void(std::size_t index)>;

/// Calls body(i) for every i below count, and rethrows the first exception. The caller starts with
/// index 0, and does all that no other thread has begun, so a body may not wait for a later index.
/// It works inside another batch, and after a fork.
void for_each_index(std::size_t count, Threads threads, const Item& body);

/// The same, where the Error is that of the least index that has one, for any count of threads.
void for_each_in_order(std::size_t count, Threads threads, const Item& body);

/// Calls check(), and adds the index to its Error.
template <class Check>
void at_index(std::size_t index, const Check& check) {
  try {
    check();
  } catch (const Error& cause) {
    refuse("at index {}, {}", index, cause.what());
  }
}

/// Calls check(i) for each i in turn.
template <class Check>
void check_items(std::size_t count, const Check& check) {
  for (std::size_t i = 0; i < count; ++i) at_index(i, [&] { check(i); });
}

inline void for_each_item(std::size_t count, Threads threads, const Item& body) {
  for_each_in_order(count, threads, [&](std::size_t i) { at_index(i, [&] { body(i); }); });
}

/// The length of a batch. If `broadcast`, a span of one value serves every item.
std::size_t common_length(std::initializer_list<std::size_t> lengths, bool broadcast = false);

/// A value that is made when first needed. Threads that race each make one and keep the first's,
/// since a lock could be left held in the child of a fork.
template <class T>
class Lazy {
 public:
  Lazy() = default;
  Lazy(const Lazy&) = delete;
  Lazy& operator=(const Lazy&) = delete;
  ~Lazy() { delete value_.load(); }

  template <class... Arguments>
  const T& get(const Arguments&... arguments) const {
    const T* known = value_.load();
    if (known != nullptr) return *known;
    auto made = std::make_unique<const T>(arguments...);
    return value_.compare_exchange_strong(known, made.get()) ? *made.release() : *known;
  }

 private:
  mutable std::atomic<const T*> value_ = nullptr;
};

}  // namespace pmns::detail
