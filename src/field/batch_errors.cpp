#include "field/batch_errors.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>
#include <string>

#include "parallel/batch.hpp"
#include "support/format.hpp"

namespace pmns::detail {
namespace {

[[noreturn]] void refuse_lengths(std::initializer_list<std::size_t> lengths, std::string_view rule,
                                 std::size_t missing) {
  std::string list;
  for (const std::size_t& length : lengths) {
    if (!list.empty()) list += &length + 1 == lengths.end() ? " and " : ", ";
    list += std::to_string(length);
  }
  throw Error(formatted("the spans of a batch must have {}, not {}: one has nothing at index {}",
                        rule, list, missing));
}

}  // namespace

void refuse_item(std::size_t index, const Error& cause) {
  throw Error(formatted("at index {}, {}", index, cause.what()));
}

void check_lengths(std::initializer_list<std::size_t> lengths) {
  const std::size_t least = std::min(lengths);
  if (least != std::max(lengths)) refuse_lengths(lengths, "equal lengths", least);
}

std::size_t broadcast_length(std::initializer_list<std::size_t> lengths) {
  std::size_t count = 1;
  for (const std::size_t length : lengths) {
    if (length == 1 || length == count) continue;
    if (count != 1) refuse_lengths(lengths, "one value or equal lengths", std::min(count, length));
    count = length;
  }
  return count;
}

void for_each_item(std::size_t count, int threads, Scheduler scheduler,
                   const std::function<void(std::size_t)>& body) {
  std::mutex mutex;
  std::atomic<std::size_t> failed{count};
  std::optional<Error> cause;
  for_each_index(count, threads, scheduler, [&](std::size_t i) {
    try {
      if (i < failed) body(i);
    } catch (const Error& error) {
      const std::lock_guard lock(mutex);
      if (i > failed) return;
      failed = i;
      cause = error;
    }
  });
  if (cause) refuse_item(failed, *cause);
}

}  // namespace pmns::detail
