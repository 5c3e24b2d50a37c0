// The transforms of the residue method, as lists of steps on vectors that the compiler writes out.
//
// A transform is the cyclic one of length n, which is 2^k or 3 * 2^k. The factor 3 is split off as
// Good and Thomas did, with no twiddles. Each other layer works on one bit of the index. If that
// bit numbers lanes, it first changes places with one that numbers vectors.
//
// The planner knows the range of every vector, and inserts a correction only where the next step
// needs one. So a plan is its own proof that no lane overflows.
#pragma once
#include "residue/ranges.hpp"

namespace pmns::detail::residue {

enum class Op : std::uint8_t {
  copy,       ///< r = a
  add,        ///< r = a + b
  subtract,   ///< r = a - b
  butterfly,  ///< (r, a) = (r + a, r - a)
  exchange,   ///< r and a swap the lanes that are b apart, as `swap_lanes` does
  twiddle,    ///< r = r times twiddle b
  rotate,     ///< (r, a) = (r + t, r - t), where t is a times twiddle b
  lift,       ///< r = r + b times the prime
  shrink      ///< r = r less a multiple of the prime
};
inline constexpr int kOps = static_cast<int>(Op::shrink) + 1;

struct Step {
  Op op;
  int r;
  int a;
  int b;
};

/// Vectors past those that hold the entries.
inline constexpr int kSpares = 2;

template <int Vectors>
struct Transform {
  int count = 0;
  Step steps[static_cast<std::size_t>(16 * Vectors + 24)]{};
};

template <int Vectors>
class Planner {
 public:
  /// `order` gains the twiddles, and the order of the output. The inverse takes that of the forward
  /// transform. The output is brought within `out`.
  constexpr Planner(Order& order, bool inverse, const Lemmas& lemmas, Range in, Range out)
      : order_(order), lanes_(order.lanes), lemmas_(lemmas), out_(out) {
    for (Range& range : ranges_) range = in;
    while ((kPart * lanes_) >> (bits_ + 1) != 0) ++bits_;
    // The input is in its natural order, or as the forward transform leaves it.
    for (int bit = 0; bit < bits_; ++bit) {
      input_[bit] = inverse ? 0 : 1 << bit;
      for (int at = 1; inverse && at < kPart * lanes_; at *= 2) {
        if (order.value[at] == kParts << bit) input_[bit] = at;
      }
    }
    for (int v = 0; kParts == 3 && v < kPart; ++v) radix_three(v, v + kPart, v + 2 * kPart);
    for (int layer = 0; layer < bits_; ++layer) add_layer(layer);
    for (int v = 0; v < Vectors; ++v) bring_within(v, out_);
    inverse ? check_natural_order() : record_order();
  }

  [[nodiscard]] constexpr const Transform<Vectors>& transform() const { return transform_; }

 private:
  // The entries are in one part or three, each of which takes a transform of length 2^bits_.
  static constexpr int kParts = Vectors % 3 == 0 ? 3 : 1;
  static constexpr int kPart = Vectors / kParts;

  // With t = (y - z) times a cube root of 1: x + y + z, x - z + t and x - y - t.
  constexpr void radix_three(int x, int y, int z) {
    const int t = Vectors;
    const int u = Vectors + 1;
    const Range all = ranges_[x] + ranges_[y] + ranges_[z];
    if (!can_lift(all, lemmas_.factor()) ||
        !can_lift(grown(ranges_[x] - ranges_[y], 1), lemmas_.factor())) {
      for (const int v : {x, y, z}) shrink(v);
    }
    emit({Op::subtract, t, y, z});
    emit({Op::twiddle, t, 0, twiddle(t, [&](int) { return kPart * lanes_; })});
    emit({Op::subtract, u, x, z});
    emit({Op::add, z, y, z});
    emit({Op::subtract, y, x, y});
    emit({Op::add, x, x, z});
    emit({Op::subtract, z, y, t});
    emit({Op::add, y, u, t});
  }

  constexpr void add_layer(int layer) {
    const int place = input_[bits_ - 1 - layer];
    output_[layer] = place;
    if (kPart == 1) {
      for (int v = 0; v < Vectors; ++v) within_vector(v, layer);
      return;
    }
    if (place < lanes_) {
      const int leaving = bit_for_lanes(place, layer);
      output_[layer] = output_[leaving];
      output_[leaving] = place;
    }
    const int distance = output_[layer] / lanes_;
    for (int x = 0; x < Vectors; ++x) {
      if ((x & distance) != 0) continue;
      if (place < lanes_) exchange(x, x + distance, place, layer);
      butterfly(x, x + distance, layer);
    }
  }

  // The finished bit that moves into the lanes. If each can go to the place of its own weight, both
  // transforms have the same twiddles.
  [[nodiscard]] constexpr int bit_for_lanes(int place, int layer) const {
    int chosen = 0;
    for (int bit = layer; bit-- > 0;) {
      if (output_[bit] < lanes_) continue;
      chosen = bit;
      if (1 << bit == place) break;
    }
    return chosen;
  }

  // The first `count` bits of the output's index, for the entry in this place.
  [[nodiscard]] constexpr int output_index(int at, int count) const {
    int index = 0;
    for (int bit = 0; bit < count; ++bit) index |= (at & output_[bit]) != 0 ? 1 << bit : 0;
    return index;
  }
  [[nodiscard]] constexpr int exponent(int at, int layer, int bits) const {
    return kParts * output_index(at, bits) << (bits_ - 1 - layer);
  }

  constexpr void butterfly(int x, int y, int layer) {
    if (exponent(x * lanes_ + lanes_ - 1, layer, layer) != 0) {
      make_room(x, bits_ - layer);
      const auto exponents = [&](int lane) { return exponent(x * lanes_ + lane, layer, layer); };
      return emit({Op::rotate, x, y, twiddle(y, exponents)});
    }
    while (!can_lift(ranges_[x] + ranges_[y], lemmas_.factor()) ||
           !can_lift(ranges_[x] - ranges_[y], lemmas_.factor())) {
      shrink(width(x) >= width(y) ? x : y);
    }
    emit({Op::butterfly, x, y, 0});
  }

  // A part of one vector has nothing to pair with, so the twiddles hold the butterfly's signs.
  constexpr void within_vector(int v, int layer) {
    make_room(v, bits_ - layer);
    emit({Op::copy, Vectors, v, 0});
    emit({Op::exchange, v, Vectors, output_[layer]});
    const auto exponents = [&](int lane) { return exponent(lane, layer, layer + 1); };
    emit({Op::rotate, v, Vectors, twiddle(Vectors, exponents)});
  }

  // Each of the two takes the range of both.
  constexpr void exchange(int x, int y, int place, int layer) {
    for (const int v : {x, y}) {
      const Range last = grown(ranges_[v], bits_ - layer);
      if (can_lift(last, out_)) {
        lift(v, last, out_);
      } else {
        lift(v, ranges_[v], lemmas_.factor());
      }
    }
    emit({Op::exchange, x, y, place});
  }

  // For a vector to which this layer, and perhaps each that is left, adds a twiddled one. If it
  // must be shrunk at all, that is best done as soon as once is enough.
  constexpr void make_room(int x, int layers) {
    const bool lasts = can_lift(grown(ranges_[x], layers), out_);
    if (!lasts && (can_lift(grown(lemmas_.shrunk(), layers), out_) ||
                   !can_lift(grown(ranges_[x], 1), lemmas_.factor()))) {
      shrink(x);
    }
    const Range last = grown(ranges_[x], layers);
    if (can_lift(last, out_)) return lift(x, last, out_);
    lift(x, grown(ranges_[x], 1), lemmas_.factor());
  }

  [[nodiscard]] constexpr Range grown(Range x, int layers) const {
    for (int i = 0; i < layers; ++i) x = x + lemmas_.twiddled(lemmas_.factor());
    return x;
  }
  [[nodiscard]] constexpr double width(int v) const { return ranges_[v].high - ranges_[v].low; }

  static constexpr int floor(double x) { return static_cast<int>(x + 1024) - 1024; }
  static constexpr bool can_lift(Range x, Range target) {
    return (x + floor(target.high - x.high)).within(target);
  }
  // Moves v by as much as brings x to the middle of the target, unless x is within it.
  constexpr void lift(int v, Range x, Range target) {
    if (x.within(target)) return;
    const int least = -floor(x.low - target.low);
    emit({Op::lift, v, 0, least + (floor(target.high - x.high) - least) / 2});
  }

  constexpr void bring_within(int v, Range target) {
    if (!can_lift(ranges_[v], target)) shrink(v);
    lift(v, ranges_[v], target);
    require(ranges_[v].within(target));
  }

  constexpr void shrink(int v) {
    lift(v, ranges_[v], lemmas_.factor());
    emit({Op::shrink, v, 0, 0});
  }

  // Makes v a factor, and gives the number of the twiddle that has these exponents.
  template <class Exponent>
  constexpr int twiddle(int v, Exponent exponent_of) {
    std::uint64_t exponents = 0;
    for (int lane = 0; lane < lanes_; ++lane) {
      exponents |= static_cast<std::uint64_t>(exponent_of(lane)) << 8 * lane;
    }
    int known = 0;
    while (known < order_.twiddle_count && order_.twiddles[known] != exponents) ++known;
    if (known == order_.twiddle_count) order_.twiddles[order_.twiddle_count++] = exponents;
    lift(v, ranges_[v], lemmas_.factor());
    return known;
  }

  // Every step passes through here, so the conditions below are all that the proof needs.
  constexpr void emit(Step step) {
    transform_.steps[transform_.count++] = step;
    Range& r = ranges_[step.r];
    Range& a = ranges_[step.a];
    const Range before = r;
    switch (step.op) {
      case Op::copy:
        r = a;
        break;
      case Op::add:
        r = a + ranges_[step.b];
        break;
      case Op::subtract:
        r = a - ranges_[step.b];
        break;
      case Op::butterfly:
        r = before + a;
        a = before - a;
        break;
      case Op::exchange:
        r = a = before | a;
        break;
      case Op::twiddle:
        r = lemmas_.twiddled(before);
        break;
      case Op::rotate:
        r = before + lemmas_.twiddled(a);
        a = before - lemmas_.twiddled(a);
        break;
      case Op::lift:
        require(-kMaxLift <= step.b && step.b <= kMaxLift);
        r = before + step.b;
        break;
      case Op::shrink:
        require(before.within(lemmas_.factor()));
        r = lemmas_.shrunk();
        break;
    }
    require(lemmas_.holds(r) && lemmas_.holds(a));
  }

  constexpr void record_order() {
    const int length = kPart * lanes_;
    for (int at = 0; at < kParts * length; ++at) {
      int index = at % length;
      while (index % kParts != at / length) index += length;
      order_.coefficient[at] = static_cast<std::uint8_t>(index);
      order_.value[at] = static_cast<std::uint8_t>(
          (at / length * length + kParts * output_index(at, bits_)) % (kParts * length));
    }
  }
  constexpr void check_natural_order() const {
    for (int bit = 0; bit < bits_; ++bit) require(output_[bit] == 1 << bit);
  }

  Order& order_;
  int lanes_;
  Lemmas lemmas_;
  Range out_;
  int bits_ = 0;
  // Where each bit of the input's index is, and each of the output's, as a bit of an entry's place
  int input_[8]{};
  int output_[8]{};
  Range ranges_[static_cast<std::size_t>(Vectors + kSpares)]{};
  Transform<Vectors> transform_{};
};

/// The four transforms of a product, by base.
template <int Vectors>
struct Plan {
  Order order{};
  Transform<Vectors> forward[2]{};
  Transform<Vectors> inverse[2]{};

  constexpr Plan(Number number, int lanes, int primes) {
    const Lemmas first(number, 0);
    const Lemmas second(number, 1);
    require(second.result().within(second.stored()));
    require(first.keeps_sums(primes) && second.keeps_sums(primes));
    order.lanes = lanes;
    const auto plan = [&](bool is_inverse, const Lemmas& lemmas, Range in, Range out) {
      return Planner<Vectors>(order, is_inverse, lemmas, in, out).transform();
    };
    forward[0] = plan(false, first, first.reduced(second.terms(primes)), first.stored());
    forward[1] =
        plan(false, second, second.reduced(first.terms(primes)), second.extended_quotient());
    inverse[0] = plan(true, first, first.quotient(), first.factor());
    inverse[1] = plan(true, second, second.result(), second.factor());
  }
};

}  // namespace pmns::detail::residue
