// Many inverses for the price of one, and three products each (Montgomery, 1987).
#pragma once
#include <span>

#include "field/factor.hpp"
#include "field/state.hpp"

namespace pmns::detail {

/// An element and its place in the caller's batch.
struct Placed {
  const Word* words;
  std::size_t place;
};

/// The inverses, in order. The Error names the place of the first element that has none.
Rows inverted_batch(const FieldState& state, std::span<const Placed> elements, Timing timing);

}  // namespace pmns::detail
