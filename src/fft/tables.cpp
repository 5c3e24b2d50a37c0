#include "fft/tables.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "fft/stages.hpp"
#include "support/integers.hpp"

namespace pmns::detail {
namespace {

// Which point each lane of each vector holds, through the swaps that `Planes::align` makes.
class Places {
 public:
  Places(int points, int lanes) : lanes_(lanes), points_(index(points)) {
    std::iota(points_.begin(), points_.end(), 0);
  }

  // The swaps before the butterfly on the vectors from x on. Those of points that are several
  // vectors apart need none.
  void align(int x, int radix, int distance) {
    if (radix == 2) {
      swap_lanes(x, x + 1, distance);
      return;
    }
    for (int lane = 0; lane < lanes_ && distance == lanes_; ++lane) {
      std::swap(at(x + 1, lane), at(x + 2, lane));
    }
    for (const int i : {x, x + 1}) swap_lanes(i, i + 2, distance);
    for (const int i : {x, x + 2}) swap_lanes(i, i + 1, distance / 2);
  }

  int& at(int vector, int lane) { return points_[index(vector * lanes_ + lane)]; }
  [[nodiscard]] const std::vector<int>& all() const { return points_; }

 private:
  void swap_lanes(int x, int y, int distance) {
    for (int lane = 0; lane < lanes_; ++lane) {
      if ((lane & distance) != 0) std::swap(at(x, lane), at(y, lane - distance));
    }
  }

  int lanes_;
  std::vector<int> points_;
};

}  // namespace

void ComplexTable::set(std::size_t vector, std::size_t lane, Roots::Rounded value) {
  Word* at = words_.data() + 2 * lanes_ * vector + lane;
  at[0] = std::bit_cast<Word>(value.real());
  at[lanes_] = std::bit_cast<Word>(value.imag());
}

TransformTables::TransformTables(const Roots& roots, int points, int lanes) {
  const int vectors = points / lanes;
  const int stages = std::countr_zero(index(points));
  forward = inverse = ComplexTable(index(stages * vectors / 2), index(lanes));
  Places places(points, lanes);
  for (int stage = 0; stage < stages;) {
    const int distance = points >> (stage + 1);
    const int radix = radix_of(vectors, distance);
    for (int x = 0; x < vectors; x += radix) {
      places.align(x, radix, distance);
      const int first = stage * vectors / 2 + (radix == 2 ? x / 2 : x);
      for (int lane = 0; lane < lanes; ++lane) {
        const int factor = places.at(x, lane) / (2 * distance);
        for (int power = 1; power < radix; ++power) {
          const std::size_t at = index(first + power - 1);
          forward.set(at, index(lane), roots.twiddle(stage, factor, radix, power));
          inverse.set(at, index(lane), roots.twiddle(stage, factor, radix, -power));
        }
      }
    }
    stage += radix / 2;
  }
  factor_at = places.all();
}

}  // namespace pmns::detail
