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

/// `Ways` independent products go through each step together.
template <template <int> class Lanes, int N, int K, int Ways = 1>
class ResidueProduct {
  friend ResidueProduct<Lanes, N, K, 1>;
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

  // Entry g is of the way g / kGroup, and of the prime g % kGroup in its group.
  static constexpr int kEntries = Ways * kGroup;
  using Entries = Vector[std::size_t{kEntries}][std::size_t{kVectors + residue::kSpares}];
  using Terms = Vector[std::size_t{Ways}][std::size_t{K}][std::size_t{kVectors}];
  using Products = residue::Product[std::size_t{Ways}];

  // A group of one base's primes, from prime k of that base on.
  template <int Base>
  struct Group {
    const Products& products;
    int k;
    const Word* first_tables[std::size_t{Ways}];

    [[nodiscard]] PMNS_INLINE const residue::Product& product(int g) const {
      return products[g / kGroup];
    }
    [[nodiscard]] PMNS_INLINE int prime(int g) const { return k + g % kGroup; }
    [[nodiscard]] PMNS_INLINE const Word* tables(int g) const {
      return first_tables[g / kGroup] + g % kGroup * kAt.end;
    }
    [[nodiscard]] PMNS_INLINE int place(int g, int v) const {
      return (Base * K + prime(g)) * N + v * kWidth;
    }
  };

 public:
  // With two vectors to a prime, each step waits for the one before.
  static constexpr residue::SizedKernel kernel() {
    residue::SizedKernel kernel{&kPlan.order, kAt, multiply, nullptr};
    if constexpr (kVectors == 2 && K < 4)
      kernel.multiply_pair = ResidueProduct<Lanes, N, K, 2>::multiply_pair;
    return kernel;
  }

 private:
  static void multiply(Word* r, const Word* a, const Word* b, const Word* tables, Task task) {
    multiply_each({{r, a, b, tables}}, task);
  }
  static void multiply_pair(const residue::Product& x, const residue::Product& y, Task task) {
    multiply_each({x, y}, task);
  }

  static PMNS_INLINE void multiply_each(const Products& products, Task task) {
    Entries x;
    Terms quotient;
    Terms result;

    // 1. In the first base, Q = -AB / M.
    for_groups<0>(products, [&](const auto& group) PMNS_LAMBDA {
      for_entries(group, [&](int g, int v, const auto&, const Word*) PMNS_LAMBDA {
        x[g][v] = load<Vector>(group.product(g).b + group.place(g, v));
      });
      if (task != Task::prepared) {
        for_entries(group, [&](int g, int v, const auto& m, const Word* own) PMNS_LAMBDA {
          x[g][v] = m.scaled(x[g][v], own + kAt.zero + v * kFactor);
        });
      }
      for_entries(group, [&](int g, int v, const auto& m, const Word*) PMNS_LAMBDA {
        x[g][v] = m.product(load<Vector>(group.product(g).a + group.place(g, v)), x[g][v]);
      });
      leave(quotient, x, group);
    });
    centre<0>(quotient, products);
    if (Ways == 1 && task == Task::terms) {
      PMNS_EACH(int k = 0; k < K; ++k) {
        PMNS_EACH(int v = 0; v < kVectors; ++v)
        store(products[0].r + k * N + v * kWidth, quotient[0][k][v]);
      }
      return;
    }

    // 2 and 3. In the second base, S = (AB + QM) / phi.
    for_groups<1>(products, [&](const auto& group) PMNS_LAMBDA {
      enter(x, quotient, group);
      for_entries(group, [&](int g, int v, const auto& m, const Word* own) PMNS_LAMBDA {
        const residue::Product& product = group.product(g);
        const int at = group.place(g, v);
        auto sum = m.sum();
        sum.add(load<Vector>(product.a + at), load<Vector>(product.b + at));
        sum.add(x[g][v], load<Vector>(own + kAt.zero + v * kWidth));
        x[g][v] = m.reduced(sum);
        store(product.r + at, x[g][v]);
      });
      leave(result, x, group);
    });
    centre<1>(result, products);

    // 4. S in the first base.
    for_groups<0>(products, [&](const auto& group) PMNS_LAMBDA {
      enter(x, result, group);
      for_entries(group, [&](int g, int v, const auto&, const Word*) PMNS_LAMBDA {
        store(group.product(g).r + group.place(g, v), x[g][v]);
      });
    });
  }

  // From values to the terms of the coefficients.
  template <int Base>
  static PMNS_INLINE void leave(Terms& terms, Entries& x, const Group<Base>& group) {
    transform<Base, true>(x, group);
    for_entries(group, [&](int g, int v, const auto& m, const Word* own) PMNS_LAMBDA {
      terms[g / kGroup][group.prime(g)][v] = m.term(x[g][v], own + kAt.terms + v * kFactor);
    });
  }

  // Takes off the multiple of the base's product that leaves each coefficient nearest to zero.
  template <int Base>
  static PMNS_INLINE void centre(Terms& terms, const Products& products) {
    PMNS_EACH(int way = 0; way < Ways; ++way) {
      const Word* tables = products[way].tables + Base * K * kAt.end;
      PMNS_EACH(int v = 0; v < kVectors; ++v) {
        Vector shares = Lanes<Base>::no_shares();
        PMNS_EACH(int k = 0; k < K; ++k) {
          shares = Lanes<Base>(tables + k * kAt.end).add_share(shares, terms[way][k][v]);
        }
        terms[way][0][v] = Lanes<Base>(tables).centred(terms[way][0][v], shares);
      }
    }
  }

  // From the other base's terms to values. The first term is the last to be ready.
  template <int Base>
  static PMNS_INLINE void enter(Entries& x, const Terms& terms, const Group<Base>& group) {
    for_entries(group, [&](int g, int v, const auto& m, const Word* own) PMNS_LAMBDA {
      auto sum = m.sum();
      PMNS_EACH(int k = K - 1; k >= 0; --k) {
        sum.add(terms[g / kGroup][k][v], load<Vector>(own + kAt.joins + (v * K + k) * kWidth));
      }
      x[g][v] = m.reduced(sum);
    });
    transform<Base, false>(x, group);
  }

  template <int Base, bool Inverse>
  static PMNS_INLINE void transform(Entries& x, const Group<Base>& group) {
    static constexpr const auto& kList = Inverse ? kPlan.inverse[Base] : kPlan.forward[Base];
#if defined(PMNS_WRITTEN_OUT)
    [&]<int... I>(std::integer_sequence<int, I...>) PMNS_LAMBDA {
      [[maybe_unused]] const bool in_order[] = {
          run<Base, kList.steps[I].op>(x, kList.steps[I], group)...};
    }
    (std::make_integer_sequence<int, kList.count>());
#else
    for (int i = 0; i < kList.count; ++i) {
      [&]<int... I>(std::integer_sequence<int, I...>) PMNS_LAMBDA {
        const residue::Step step = kList.steps[i];
        static_cast<void>(((step.op == Op{I} && run<Base, Op{I}>(x, step, group)) || ...));
      }
      (std::make_integer_sequence<int, residue::kOps>());
    }
#endif
  }

  template <int Base, Op Kind>
  static PMNS_INLINE bool run(Entries& entries, residue::Step step, const Group<Base>& group) {
    PMNS_EACH(int g = 0; g < kEntries; ++g) {
      const Word* own = group.tables(g);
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

  template <int Base, class Visit>
  static PMNS_INLINE void for_groups(const Products& products, Visit visit) {
    Group<Base> group{products, 0, {}};
    PMNS_ROLLED
    for (; group.k < K; group.k += kGroup) {
      PMNS_EACH(int way = 0; way < Ways; ++way) {
        group.first_tables[way] = products[way].tables + Base * K * kAt.end + group.k * kAt.end;
      }
      visit(group);
    }
  }

  // Gives each entry of a group and each of its vectors, with the prime's lanes and tables.
  template <int Base, class Visit>
  static PMNS_INLINE void for_entries(const Group<Base>& group, Visit visit) {
    PMNS_EACH(int v = 0; v < kVectors; ++v) {
      PMNS_EACH(int g = 0; g < kEntries; ++g)
      visit(g, v, Lanes<Base>(group.tables(g)), group.tables(g));
    }
  }
};

}  // namespace pmns::detail::PMNS_TARGET
