// One product of the residue method, over the lanes of residue/integers.hpp or residue/reals.hpp.
#pragma once
#include <utility>

#include "residue/kernels.hpp"
#include "residue/plan.hpp"
#include "simd/lanes.hpp"

// Vector targets write every step out, so that the entries stay in registers. The portable form and
// builds with assertions, which then compile far sooner, loop over the same steps.
#if defined(NDEBUG) && (defined(__AVX2__) || defined(__aarch64__)) && !defined(PMNS_EMULATED)
#define PMNS_WRITTEN_OUT 1
#define PMNS_EACH _Pragma("GCC unroll 64") for
#else
#define PMNS_EACH \
  PMNS_ROLLED for
#endif

namespace pmns::detail::PMNS_TARGET {

template <template <int> class Lanes, int N, int K>
class ResidueProduct {
  using Op = residue::Op;
  using Task = residue::Task;
  using Vector = typename Lanes<0>::Vector;
  static constexpr int kWidth = Lanes<0>::kWidth;
  static constexpr int kVectors = N / kWidth;
  static constexpr int kFactor = residue::kFactorVectors * kWidth;
  static constexpr residue::Plan<kVectors> kPlan{Lanes<0>::kNumber, kWidth, K};
  static constexpr residue::Offsets kAt =
      residue::offsets_of({N, K}, kWidth* kPlan.order.twiddle_count);

  // The primes that go through each step together, which hides the steps' latency. Their entries
  // must about fit in the registers, and their code in the cache of decoded instructions. To
  // compare groups, time `pmns bench --methods residue --isa avx2,avx512` at each size.
  static constexpr int kRoom = kRegisters == 32 && K < 4 ? 24 : 18;
  static constexpr int kGroup = K * kVectors <= kRoom ? K : K == 4 && 2 * kVectors <= kRoom ? 2 : 1;

  using Entries = Vector[std::size_t{kGroup}][std::size_t{kVectors + residue::kSpares}];
  using Terms = Vector[std::size_t{K}][std::size_t{kVectors}];

 public:
  static constexpr residue::SizedKernel kernel() { return {&kPlan.order, kAt, multiply}; }

 private:
  static void multiply(Word* r, const Word* a, const Word* b, const Word* first, Task task) {
    const Word* second = first + K * kAt.end;
    Entries x;
    Terms quotient;
    Terms result;

    // 1. In the first base, Q = -AB / M.
    for_groups(first, [&](int k, const Word* tables) PMNS_LAMBDA {
      for_entries<0>(tables, [&](int g, int v, const auto&, const Word*)
                                 PMNS_LAMBDA { x[g][v] = load<Vector>(b + place(k + g, v)); });
      if (task != Task::prepared) {
        for_entries<0>(tables, [&](int g, int v, const auto& m, const Word* own) PMNS_LAMBDA {
          x[g][v] = m.scaled(x[g][v], own + kAt.zero + v * kFactor);
        });
      }
      for_entries<0>(tables, [&](int g, int v, const auto& m, const Word*) PMNS_LAMBDA {
        x[g][v] = m.product(load<Vector>(a + place(k + g, v)), x[g][v]);
      });
      leave<0>(quotient + k, x, tables);
    });
    centre<0>(quotient, first);
    if (task == Task::terms) {
      PMNS_EACH(int k = 0; k < K; ++k) {
        PMNS_EACH(int v = 0; v < kVectors; ++v) store(r + place(k, v), quotient[k][v]);
      }
      return;
    }

    // 2 and 3. In the second base, S = (AB + QM) / phi.
    for_groups(second, [&](int k, const Word* tables) PMNS_LAMBDA {
      enter<1>(x, quotient, tables);
      for_entries<1>(tables, [&](int g, int v, const auto& m, const Word* own) PMNS_LAMBDA {
        const int at = place(K + k + g, v);
        typename Lanes<1>::Sum sum;
        sum.add(load<Vector>(a + at), load<Vector>(b + at));
        sum.add(x[g][v], load<Vector>(own + kAt.zero + v * kWidth));
        x[g][v] = m.reduced(sum);
        store(r + at, x[g][v]);
      });
      leave<1>(result + k, x, tables);
    });
    centre<1>(result, second);

    // 4. S in the first base.
    for_groups(first, [&](int k, const Word* tables) PMNS_LAMBDA {
      enter<0>(x, result, tables);
      for_entries<0>(tables, [&](int g, int v, const auto&, const Word*)
                                 PMNS_LAMBDA { store(r + place(k + g, v), x[g][v]); });
    });
  }

  // From values to the terms of the coefficients.
  template <int Base>
  static PMNS_INLINE void leave(Vector (*terms)[std::size_t{kVectors}], Entries& x,
                                const Word* tables) {
    transform<Base, true>(x, tables);
    for_entries<Base>(tables, [&](int g, int v, const auto& m, const Word* own) PMNS_LAMBDA {
      terms[g][v] = m.term(x[g][v], own + kAt.terms + v * kFactor);
    });
  }

  // Takes off the multiple of the base's product that leaves each coefficient nearest to zero.
  template <int Base>
  static PMNS_INLINE void centre(Terms& terms, const Word* tables) {
    PMNS_EACH(int v = 0; v < kVectors; ++v) {
      Vector shares = Lanes<Base>::no_shares();
      PMNS_EACH(int k = 0; k < K; ++k) {
        shares = Lanes<Base>(tables + k * kAt.end).add_share(shares, terms[k][v]);
      }
      terms[0][v] = Lanes<Base>(tables).centred(terms[0][v], shares);
    }
  }

  // From the other base's terms to values. The first term is the last to be ready.
  template <int Base>
  static PMNS_INLINE void enter(Entries& x, const Terms& terms, const Word* tables) {
    for_entries<Base>(tables, [&](int g, int v, const auto& m, const Word* own) PMNS_LAMBDA {
      typename Lanes<Base>::Sum sum;
      PMNS_EACH(int k = K - 1; k >= 0; --k) {
        sum.add(terms[k][v], load<Vector>(own + kAt.joins + (v * K + k) * kWidth));
      }
      x[g][v] = m.reduced(sum);
    });
    transform<Base, false>(x, tables);
  }

  template <int Base, bool Inverse>
  static PMNS_INLINE void transform(Entries& x, const Word* tables) {
    static constexpr const auto& kList = Inverse ? kPlan.inverse[Base] : kPlan.forward[Base];
#if defined(PMNS_WRITTEN_OUT)
    [&]<int... I>(std::integer_sequence<int, I...>) PMNS_LAMBDA {
      [[maybe_unused]] const bool in_order[] = {
          run<Base, kList.steps[I].op>(x, kList.steps[I], tables)...};
    }
    (std::make_integer_sequence<int, kList.count>());
#else
    for (int i = 0; i < kList.count; ++i) {
      [&]<int... I>(std::integer_sequence<int, I...>) PMNS_LAMBDA {
        const residue::Step step = kList.steps[i];
        static_cast<void>(((step.op == Op{I} && run<Base, Op{I}>(x, step, tables)) || ...));
      }
      (std::make_integer_sequence<int, residue::kOps>());
    }
#endif
  }

  template <int Base, Op Kind>
  static PMNS_INLINE bool run(Entries& entries, residue::Step step, const Word* tables) {
    PMNS_EACH(int g = 0; g < kGroup; ++g) {
      const Word* own = tables + g * kAt.end;
      [[maybe_unused]] const Lanes<Base> m(own);
      Vector& r = entries[g][step.r];
      [[maybe_unused]] Vector& a = entries[g][step.a];
      if constexpr (Kind == Op::copy) r = a;
      if constexpr (Kind == Op::add) r = a + entries[g][step.b];
      if constexpr (Kind == Op::subtract) r = a - entries[g][step.b];
      if constexpr (Kind == Op::butterfly) {
        const Vector sum = r + a;
        a = r - a;
        r = sum;
      }
      if constexpr (Kind == Op::exchange) exchange<kWidth / 2>(r, a, step.b);
      if constexpr (Kind == Op::twiddle) r = m.scaled(r, own + kAt.twiddles + step.b * kFactor);
      if constexpr (Kind == Op::rotate) m.rotate(r, a, own + kAt.twiddles + step.b * kFactor);
      if constexpr (Kind == Op::lift) r = m.lifted(r, step.b);
      if constexpr (Kind == Op::shrink) r = m.shrunk(r);
    }
    return true;
  }

  template <int Most>
  static PMNS_INLINE void exchange(Vector& x, Vector& y, int distance) {
    if (distance == Most) return swap_lanes<Most>(x, y);
    if constexpr (Most > 1) exchange<Most / 2>(x, y, distance);
  }

  static constexpr int place(int prime, int vector) { return prime * N + vector * kWidth; }

  // Gives the first prime of each group, and its tables.
  template <class Visit>
  static PMNS_INLINE void for_groups(const Word* tables, Visit visit) {
    PMNS_ROLLED
    for (int k = 0; k < K; k += kGroup) visit(k, tables + k * kAt.end);
  }

  // Gives each prime of a group and each of its vectors, with the prime's lanes and tables.
  template <int Base, class Visit>
  static PMNS_INLINE void for_entries(const Word* tables, Visit visit) {
    PMNS_EACH(int v = 0; v < kVectors; ++v) {
      PMNS_EACH(int g = 0; g < kGroup; ++g) {
        visit(g, v, Lanes<Base>(tables + g * kAt.end), tables + g * kAt.end);
      }
    }
  }
};

}  // namespace pmns::detail::PMNS_TARGET
