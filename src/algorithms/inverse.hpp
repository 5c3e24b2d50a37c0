// Inverses of elements. One that has none is an Error. In constant time, only that shows.
#pragma once
#include "algorithms/tables.hpp"

namespace pmns::detail {

Buffer inverted(const Backend& backend, const Word* a, Timing timing = Timing::constant);

/// An element and its place in the caller's batch.
struct Placed {
  const Word* words;
  std::size_t place;
};

/// Many inverses for the price of one, and three products each (Montgomery, 1987). The Error names
/// the place of the first element that has none.
Rows inverted_batch(const Backend& backend, std::span<const Placed> elements, Timing timing,
                    Threads threads = {});

[[noreturn]] void refuse_inverse();

}  // namespace pmns::detail
