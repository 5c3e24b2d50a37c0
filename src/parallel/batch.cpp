#include "parallel/batch.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

#include "parallel/fork.hpp"

namespace pmns::detail {
namespace {

template <class Work>
void run_on_new_threads(int threads, const Work& work) {
  std::vector<std::jthread> others;
  try {
    while (std::ssize(others) + 1 < threads) others.emplace_back(work);
  } catch (const std::system_error&) {
    work();  // The threads that did start share the work with this one.
    return;
  }
  work();
}

}  // namespace

void for_each_index(std::size_t count, int threads, Scheduler /*scheduler*/,
                    const std::function<void(std::size_t)>& body) {
  threads = static_cast<int>(std::min(count, static_cast<std::size_t>(threads)));
  if (threads <= 1 || omp_in_parallel() != 0) {
    for (std::size_t i = 0; i < count; ++i) body(i);
    return;
  }
  // Small enough to balance the load, and large enough that the counter is seldom contended.
  const std::size_t chunk = count / (16 * static_cast<std::size_t>(threads)) + 1;
  std::atomic<std::size_t> next{0};
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
  const auto work = [&] {
    try {
      for (std::size_t i = 0; !failed && (i = next.fetch_add(chunk)) < count;) {
        for (const std::size_t end = std::min(count, i + chunk); i < end; ++i) body(i);
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  if (fork_count() == 0) {
#pragma omp parallel num_threads(threads)
    work();
  } else {
    run_on_new_threads(threads, work);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace pmns::detail
