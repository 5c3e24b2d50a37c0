// The multiplication of all four word methods, alone or as one part of several.
#pragma once
#include "toeplitz/kernels.hpp"
#include "toeplitz/split.hpp"

namespace pmns::detail::PMNS_TARGET {

/// How a coefficient of one word, or of two, is held and multiplied. `Limbs` is a vector of them
/// as they are stored.
template <class W>
concept Width = requires(typename W::Limbs x, Word lambda, View sums) {
  requires Ring<typename W::Low>;      // products modulo phi, on the planes from 0
  requires Ring<typename W::Product>;  // the rest of A * B, on the planes from kHighPlane
  requires Ring<typename W::High>;     // q * G, on the same planes
  requires W::kHighPlane + kInPlanes<typename W::High> == W::kPlanes;

  { W::lift(x) } -> std::same_as<Stack<W::kPlanes>>;  // the planes that those rings multiply
  { W::scale(x, lambda) } -> std::same_as<typename W::Limbs>;
  { W::wrap(sums) } -> std::same_as<typename W::Limbs>;  // Low's sums modulo phi, centred
  { W::divide(sums, sums, sums) } -> std::same_as<typename W::Limbs>;  // all three, over phi
};

template <Width W>
class WordMultiplier {
  using Limbs = typename W::Limbs;
  using Low = typename W::Low;
  using Product = typename W::Product;
  using High = typename W::High;
  static constexpr int kLimbs = Low::kIn;
  static constexpr int kMostPlanes = W::kPlanes > kOutPlanes<High> ? W::kPlanes : kOutPlanes<High>;
  // What `run` takes from its two arenas, in planes of one stride. It asserts that they suffice.
  static constexpr int kProductPlanes = kOutPlanes<Low> + kOutPlanes<Product>;
  static constexpr int kSharedPlanes = 2 * kProductPlanes + kLimbs;
  static constexpr int kOwnPlanes = 4 * W::kPlanes + kProductPlanes + kLimbs + kMostPlanes;

 public:
  static constexpr WordKernels kernels(Packing streamed,
                                       decltype(WordKernels::short_multiplier) short_multiplier) {
    return {W::kPlanes,
            kMostPlanes,
            kSharedPlanes,
            kOwnPlanes,
            {multiply, Low::kEntryBytes / kLanes, High::kEntryBytes / kLanes, pack_row},
            streamed,
            short_multiplier,
            prepare};
  }

 protected:
  const WordSystem& system_;
  const Part& part_;
  const Geometry& geometry_;
  int size_;   // n, padded for this geometry
  int first_;  // this part's columns
  int last_;
  Arena arena_;

  PMNS_INLINE WordMultiplier(const Job& job, const Part& part)
      : system_(*static_cast<const WordSystem*>(job.system)),
        part_(part),
        geometry_(part.count > 1 ? system_.divided : system_.alone),
        size_(geometry_.plan.size * geometry_.blocks),
        first_(part.index * geometry_.plan.size),
        last_(first_ + geometry_.plan.size),
        arena_(part.index == 0
                   ? job.shared + system_.shared_words
                   : system_.worker_scratch + std::ptrdiff_t{part.index - 1} * system_.own_words,
               system_.own_words) {
    const int end = (system_.n + kLanes - 1) / kLanes * kLanes;
    if (last_ > end) last_ = end;
  }

  static void multiply(const Job& job, const Part& part) { WordMultiplier(job, part).run(job); }

  // The planes of a, in `lifted` unless this is a square, and the matrix of b.
  PMNS_INLINE Factors lift_operands(const Job& job, View lifted) {
    for (int k = 0; k < kLimbs; ++k) fetch(job.a + k * system_.stride, 0, system_.n);
    const Word* matrix = job.b;
    if (!job.prepared) {
      Word* made = arena_.take(W::kPlanes, 3 * system_.stride).data;
      prepare(made, job.b != nullptr ? job.b : job.a, system_);
      matrix = made;
    }
    if (job.b != nullptr) lift(lifted, input(job.a, system_.stride));
    const View b = matrix_view(matrix, system_);
    return {job.b != nullptr ? lifted : b, b};  // The first row of a matrix is its polynomial.
  }

  // r = (c + q * G) / phi, where c = a * b mod E and q = c * G' mod phi, centred.
  // The bounds on a, b and r are in docs/internals/bounds.md.
  PMNS_INLINE void run(const Job& job) {
    const int stride = system_.stride;
    assert(size_ >= system_.n && size_ <= stride);
    Arena shared(job.shared, system_.shared_words);
    const View low_pieces = shared.take(kOutPlanes<Low>, 2 * stride);
    const View high_pieces = shared.take(kOutPlanes<Product>, 2 * stride);
    const View quotient = shared.take(kLimbs, stride);

    const View lifted = arena_.take(W::kPlanes, stride);
    const auto [a, b] = lift_operands(job, lifted);

    // Only the low words are needed at once, so the high words are computed while those travel.
    // A part that keeps its high words to itself leaves half of them for the second exchange.
    const bool by_columns = system_.lambda != 0 && !geometry_.six_way;
    const int early = by_columns ? (geometry_.blocks + 1) / 2 : geometry_.blocks;
    first_product<Low>(low_pieces, a, b, 0, geometry_.blocks);
    publish();
    first_product<Product>(high_pieces, high(a), high(b), 0, early);
    finish_phase(Phase::product, true);

    const View c_low = assemble<Low>(low_pieces);
    const View c = arena_.take(kLimbs, stride);
    const View sums = arena_.take(kMostPlanes, stride);
    wrap(c, c_low, 0, size_);
    times<Low>(sums, c, system_.inverse, 0);
    wrap(quotient, sums, first_, last_);
    publish();
    if (early < geometry_.blocks) {
      finish_phase(Phase::quotient, false);
      first_product<Product>(high_pieces, high(a), high(b), early, geometry_.blocks);
    }
    finish_phase(early < geometry_.blocks ? Phase::product : Phase::quotient, true);

    const View q = lifted;
    lift(q, quotient);
    times<High>(sums, high(q), system_.basis, W::kHighPlane);
    const View c_high = assemble<Product>(high_pieces);
    for (int i = first_; i < last_; i += kLanes) {
      masked(W::divide(c_low.from(i), c_high.from(i), sums.from(i)), i).write({job.r, stride}, i);
    }
    finish_phase(Phase::reduction, false);
  }

  // Starts to bring words that another part wrote.
  PMNS_INLINE void fetch(const Word* words, int first, int last) const {
    if (part_.count == 1) return;
    for (int i = first; i < last; i += kLine) __builtin_prefetch(words + i);
  }

  PMNS_INLINE void publish() const {
    if (part_.count > 1) part_.exchange->arrive(part_.index);
  }

  PMNS_INLINE void finish_phase(Phase phase, bool then_wait) const {
    if (part_.exchange != nullptr) part_.exchange->finish(part_.index, phase, then_wait);
  }

  static PMNS_INLINE View high(View operand) { return operand.from_plane(W::kHighPlane); }

  static PMNS_INLINE View matrix_view(const Word* matrix, const WordSystem& system) {
    return input(matrix + system.stride, (system.lambda != 0 ? 2 : 3) * system.stride);
  }

  [[nodiscard]] PMNS_INLINE Limbs masked(Limbs x, int i) const {
    PMNS_UNROLL
    for (Words& limb : x.plane) limb &= load<Words>(system_.mask + i);
    return x;
  }

  PMNS_INLINE void lift(View out, View x) const {
    int i = 0;
    for (; i < system_.n; i += kLanes) W::lift(Limbs::read(x, i)).write(out, i);
    for (; i < size_; i += kLanes) Stack<W::kPlanes>{}.write(out, i);
  }

  PMNS_INLINE void wrap(View out, View sums, int first, int last) const {
    for (int i = first; i < last; i += kLanes) masked(W::wrap(sums.from(i)), i).write(out, i);
  }

  // t[k] = b[k] and t[k - n] = lambda * b[k] for k below n, and zero elsewhere.
  static void prepare(Word* matrix, const Word* b, const WordSystem& system) {
    const int n = system.n;
    const int stride = system.stride;
    const Word lambda = system.lambda;
    const View t = matrix_view(matrix, system);
    const View from = input(b, stride);
    const Stack<W::kPlanes> zero{};
    if (lambda == 0) {
      for (int i = 0; i < stride; i += kLanes) {
        zero.write(t, i - stride);
        zero.write(t, i + stride);
      }
    } else {
      for (int i = -stride; i < -n; i += kLanes) zero.write(t, i);
      for (int i = 0; i < n; i += kLanes) {
        W::lift(W::scale(Limbs::read(from, i), lambda)).write(t, i - n);
      }
    }
    for (int i = 0; i < stride; i += kLanes) W::lift(Limbs::read(from, i)).write(t, i);
  }

  static void pack_row(Word* inverse, Word* basis, const Word* inverse_row, const Word* basis_row,
                       int row, const WordSystem& system) {
    for (int i = 0; i < system.n; i += kLanes) {
      Low::write_entry(reinterpret_cast<char*>(inverse) + packed_offset<Low>(system.n, row, i),
                       Limbs::read(input(inverse_row, system.stride), i).plane);
      High::write_entry(
          reinterpret_cast<char*>(basis) + packed_offset<High>(system.n, row, i),
          W::lift(Limbs::read(input(basis_row, system.stride), i)).plane + W::kHighPlane);
    }
  }

  // This part's piece of a * b, over some of the row blocks: its columns of the product modulo
  // X^n - lambda, its columns of both halves of the plain product, or its sub-product of six.
  template <Ring R>
  PMNS_INLINE void first_product(View pieces, View a, View b, int first, int last) const {
    if (part_.index >= geometry_.blocks) return;
    if (system_.lambda != 0 && geometry_.six_way) {
      sub_product<R>(pieces, a, b);
      return;
    }
    const int columns = (system_.lambda != 0 ? 1 : 2) * geometry_.blocks;
    for (int column = part_.index; column < columns; column += geometry_.blocks) {
      block_product<R>(pieces, a, b, geometry_.plan, column, first, last, arena_);
    }
  }

  template <Ring R>
  PMNS_NOINLINE void sub_product(View pieces, View a, View b) const {
    Arena arena = arena_;
    const int h = size_ / 3;
    const Factors factors = factors_of<R>(Split<3>::kProducts[part_.index], a, b, h, arena);
    for (int column = 0; column < 2; ++column) {
      block_product<R>(pieces.from(part_.index * h), factors.x, factors.t, geometry_.plan, column,
                       0, 2, arena);
    }
  }

  // a * b mod E, from everyone's pieces.
  template <Ring R>
  PMNS_INLINE View assemble(View pieces) {
    if (system_.lambda != 0 && !geometry_.six_way) return pieces;
    const View c = arena_.take(kOutPlanes<R>, system_.stride);
    if (system_.lambda != 0) {
      join<R, 3>(c, pieces, size_ / 3, false);
    } else {
      fold<R>(c, pieces);
    }
    return c;
  }

  template <Ring R>
  PMNS_NOINLINE void fold(View c, View product) const {
    using Scalar = typename R::Scalar;
    for (int k = 0; k < kOutPlanes<R>; ++k) {
      for (int i = 0; i < size_; i += kLanes) store(c.at(k, i), load<Words>(product.at(k, i)));
      for (int f = 0; f < system_.fold_count; ++f) {
        const FoldTerm& term = system_.folds[f];
        store(c.at(k, term.to),
              load<Scalar>(c.at(k, term.to)) +
                  static_cast<Scalar>(term.factor) * load<Scalar>(product.at(k, term.from)));
      }
    }
  }

  // This part's columns of x times one of the system's matrices.
  template <Ring R>
  PMNS_INLINE void times(View out, View x, const Word* matrix, int plane) const {
    if (first_ >= last_) return;
    if (system_.dense) {
      dense_product<R>(out, x, matrix, system_.n, first_, last_);
    } else {
      block_product<R>(out, x, matrix_view(matrix, system_).from_plane(plane), geometry_.plan,
                       part_.index, 0, geometry_.blocks, arena_);
    }
  }
};

}  // namespace pmns::detail::PMNS_TARGET
