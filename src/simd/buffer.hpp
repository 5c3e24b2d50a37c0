#pragma once
#include <pmns/field.hpp>

#include "simd/word.hpp"

namespace pmns::detail {

constexpr int round_up(int x, int step) { return (x + step - 1) / step * step; }

inline const mp_limb_t* as_limbs(const Word* x) { return reinterpret_cast<const mp_limb_t*>(x); }
inline mp_limb_t* as_limbs(Word* x) { return reinterpret_cast<mp_limb_t*>(x); }

/// Words that start on a cache line. They start as zero, and are wiped at the end.
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t words) : lines_((words + kLine - 1) / kLine) {}
  [[nodiscard]] Word* data() { return reinterpret_cast<Word*>(lines_.data()); }
  [[nodiscard]] const Word* data() const { return reinterpret_cast<const Word*>(lines_.data()); }

 private:
  WipedVector<Line> lines_;
};

}  // namespace pmns::detail
