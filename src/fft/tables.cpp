#include "fft/tables.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <numeric>

#include "fft/stages.hpp"
#include "support/integers.hpp"

namespace pmns::detail {
namespace {

// Which point each lane of each vector holds, through the exchanges that `Planes` makes.
class Places {
 public:
  Places(int points, int lanes) : lanes_(lanes), vectors_(points / lanes), points_(index(points)) {
    std::iota(points_.begin(), points_.end(), 0);
  }

  void exchange(bool inverse, int distance) {
    if (distance >= lanes_) return;
    const int stride = stride_of(vectors_, lanes_, distance);
    const int swap = swap_of(inverse, lanes_, distance);
    const std::vector<int> before = points_;
    for (int vector = 0; vector < vectors_; ++vector) {
      const int second = (vector & stride) != 0 ? 1 : 0;
      for (int lane = 0; lane < lanes_; ++lane) {
        // Of the two vectors' lanes, laid end to end
        const int from = swap == 0 ? lane / 2 * 4 + lane % 2 + 2 * second
                                   : (lane & ~swap) + second * swap + (lane & swap) / swap * lanes_;
        const int source = (vector & ~stride) + from / lanes_ * stride;
        points_[index(vector * lanes_ + lane)] = before[index(source * lanes_ + from % lanes_)];
      }
    }
  }

  // Calls visit(vector, lane, point).
  template <class Visit>
  void each(Visit visit) const {
    for (std::size_t i = 0; i < points_.size(); ++i) {
      visit(i / index(lanes_), i % index(lanes_), points_[i]);
    }
  }

  [[nodiscard]] const std::vector<int>& all() const { return points_; }

 private:
  int lanes_;
  int vectors_;
  std::vector<int> points_;
};

void fill_forward(ComplexTable& table, const Roots& roots, Places& places, int vectors) {
  const auto points = static_cast<int>(places.all().size());
  for (int distance = points / 2; distance > 0; distance /= radix_of(false, vectors, distance)) {
    const int radix = radix_of(false, vectors, distance);
    const int stage = std::countr_zero(index(points / (2 * distance)));
    places.exchange(false, distance);
    if (radix == 4) places.exchange(false, distance / 2);
    places.each([&](std::size_t vector, std::size_t lane, int point) {
      const int power = point % (2 * distance) / (2 * distance / radix);
      if (stage == 0) {
        table.set(2 * vector, lane, roots.embedding(radix, power));
      } else if (power > 0) {
        table.set(index(twiddles_at(vectors, distance)) + vector, lane,
                  roots.twiddle(stage, point / (2 * distance), radix, power));
      }
    });
  }
}

void fill_inverse(ComplexTable& table, const Roots& roots, Places& places, int vectors) {
  const auto points = static_cast<int>(places.all().size());
  for (int shortest = 1; shortest < points;) {
    const int radix = 2 * shortest < points ? radix_of(true, vectors, 2 * shortest) : 2;
    const int distance = shortest * radix / 2;
    places.each([&](std::size_t vector, std::size_t lane, int point) {
      // The early stage of radix 4 takes the square of the twiddle, and the late one the twiddle.
      const int power = ((point & shortest) != 0 ? radix / 2 : 0) +
                        (radix == 4 && (point & distance) != 0 ? 1 : 0);
      if (shortest == 1 || power == 0) return;
      table.set(index(twiddles_at(vectors, distance)) + vector, lane,
                roots.inverse_twiddle(2 * distance, power * (point % shortest)));
    });
    places.exchange(true, shortest);
    if (radix == 4) places.exchange(true, distance);
    shortest *= radix;
  }
  assert(std::ranges::is_sorted(places.all()));
}

}  // namespace

void ComplexTable::set(std::size_t vector, std::size_t lane, Roots::Rounded value) {
  Word* at = words_.data() + 2 * lanes_ * vector + lane;
  at[0] = std::bit_cast<Word>(value.real());
  at[lanes_] = std::bit_cast<Word>(value.imag());
}

void ComplexTable::set(std::size_t vector, std::size_t lane, StoredRow twiddle) {
  set(vector, lane, Roots::Rounded(twiddle.own, twiddle.other));
}

void ComplexTable::set(std::size_t vector, std::size_t lane, const StoredMap& map) {
  set(vector, lane, Roots::Rounded(map.re.own, map.im.own));
  set(vector + 1, lane, Roots::Rounded(map.re.other, map.im.other));
}

TransformTables::TransformTables(const Roots& roots, int points, int lanes,
                                 const Roots::Scaling& scaling) {
  const int vectors = points / lanes;
  forward = inverse = ComplexTable(index(twiddles_at(vectors, points)), index(lanes));
  Places places(points, lanes);
  fill_forward(forward, roots, places, vectors);
  factor_at = places.all();
  fill_inverse(inverse, roots, places, vectors);
  places.each([&](std::size_t vector, std::size_t lane, int point) {
    inverse.set(2 * vector, lane, roots.unembedding(points, point, scaling));
  });
}

}  // namespace pmns::detail
