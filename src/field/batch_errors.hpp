// The errors of a batch, which name the index at fault.
#pragma once
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <pmns/error.hpp>
#include <pmns/field.hpp>

namespace pmns::detail {

[[noreturn]] void refuse_item(std::size_t index, const Error& cause);

/// Throws unless all are equal.
void check_lengths(std::initializer_list<std::size_t> lengths);

/// The length of a batch in which a span of one value serves every item.
std::size_t broadcast_length(std::initializer_list<std::size_t> lengths);

/// Calls check(i) for each i in turn.
template <class Check>
void check_items(std::size_t count, Check check) {
  std::size_t i = 0;
  try {
    for (; i < count; ++i) check(i);
  } catch (const Error& cause) {
    refuse_item(i, cause);
  }
}

/// As for_each_index. The Error is that of the least index that has one, for any count of threads.
void for_each_item(std::size_t count, int threads, Scheduler scheduler,
                   const std::function<void(std::size_t)>& body);

}  // namespace pmns::detail
