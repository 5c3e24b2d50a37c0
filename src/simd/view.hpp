#pragma once
#include <cassert>

#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {

/// A vector whose entries are spread over planes, one for each limb or channel.
struct View {
  Word* data;
  std::ptrdiff_t stride;

  [[nodiscard]] PMNS_INLINE Word* at(int plane, int i) const { return data + plane * stride + i; }
  [[nodiscard]] PMNS_INLINE View from(int i) const { return {data + i, stride}; }
  [[nodiscard]] PMNS_INLINE View from_plane(int plane) const { return {at(plane, 0), stride}; }
};

/// A view that the caller promises only to read.
PMNS_INLINE View input(const Word* data, int stride) { return {const_cast<Word*>(data), stride}; }

/// Hands out scratch space. Passed by value, so that a callee's share is freed when it returns.
class Arena {
 public:
  PMNS_INLINE Arena(Word* start, [[maybe_unused]] int words) : next_(start) {
#ifndef NDEBUG
    end_ = start + words;
#endif
  }

  PMNS_INLINE View take(int planes, int size) {
    assert(size % kLanes == 0 && std::ptrdiff_t{planes} * size <= end_ - next_);
    const View view{next_, size};
    next_ = view.at(planes, 0);
    return view;
  }

 private:
  Word* next_;
#ifndef NDEBUG
  Word* end_;  // A release build passes an arena in one register.
#endif
};

/// One vector from each of Count planes.
template <int Count, class Lanes = Words>
struct Stack {
  Lanes plane[static_cast<std::size_t>(Count)];

  static PMNS_INLINE Stack read(View from, int i) {
    Stack x;
    PMNS_UNROLL
    for (int k = 0; k < Count; ++k) x.plane[k] = load<Lanes>(from.at(k, i));
    return x;
  }

  [[nodiscard]] PMNS_INLINE Stack held() const {
    Stack x;
    PMNS_UNROLL
    for (int k = 0; k < Count; ++k) x.plane[k] = PMNS_TARGET::held(plane[k]);
    return x;
  }

  PMNS_INLINE void write(View to, int i) const {
    PMNS_UNROLL
    for (int k = 0; k < Count; ++k) store(to.at(k, i), plane[k]);
  }
};

}  // namespace pmns::detail::PMNS_TARGET
