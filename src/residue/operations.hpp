// The residue method's kernels that need no transform, and the table of them all.
#pragma once
#include "residue/product.hpp"

namespace pmns::detail::PMNS_TARGET {

template <template <int> class Lanes>
class ResidueOperations {
  using Primes = residue::Primes;
  using Vector = typename Lanes<0>::Vector;
  static constexpr int kWidth = Lanes<0>::kWidth;
  static constexpr int kPerLine = kLine / kWidth;
  static constexpr int kRowsAtOnce = residue::kRowsAtOnce;

 public:
  static constexpr residue::Kernels kernels() {
    return []<int... I>(std::integer_sequence<int, I...>) {
      return residue::Kernels{
          Lanes<0>::kNumber,
          {ResidueProduct<Lanes, residue::kSizes[I].n, residue::kSizes[I].primes>::kernel()...},
          prepare,
          combine,
          accumulate,
          spread,
          evaluate};
    }
    (std::make_integer_sequence<int, residue::kSizeCount>());
  }

 private:
  static void prepare(Word* r, const Word* b, const Primes& primes) {
    const int n = primes.size.n;
    for_primes(primes, [&]<int Base>(const Lanes<Base>& m, int start, const Word* own) PMNS_LAMBDA {
      const Word* factors = own + primes.offsets.zero;
      for (int i = 0; i < n; i += kWidth) {
        const auto x = load<Vector>(b + start + i);
        store(r + start + i, Base == 0 ? m.scaled(x, factors + residue::kFactorVectors * i) : x);
      }
    });
  }

  template <bool Subtract>
  static PMNS_INLINE void combine_lanes(Word* r, const Word* a, const Word* b,
                                        const Primes& primes) {
    const int n = primes.size.n;
    for_primes(primes, [&](const auto& m, int start, const Word*) PMNS_LAMBDA {
      for (int i = start; i < start + n; i += kWidth) {
        store(r + i, m.template combined<Subtract>(load<Vector>(a + i), load<Vector>(b + i)));
      }
    });
  }
  static void combine(Word* r, const Word* a, const Word* b, bool subtract, const Primes& primes) {
    subtract ? combine_lanes<true>(r, a, b, primes) : combine_lanes<false>(r, a, b, primes);
  }

  static void accumulate(Word* sum, const Word* const* a, const Word* const* b, int count,
                         const Primes& primes) {
    // Doubles need no instruction to subtract zero, and integers none to add it.
    constexpr bool kSubtract = Lanes<0>::kNumber == residue::Number::real;
    for (int first = 0; first < count; first += residue::kTermsAtOnce) {
      const int end = first + residue::kTermsAtOnce < count ? first + residue::kTermsAtOnce : count;
      for_primes(primes, [&]<int Base>(const Lanes<Base>& m, int start, const Word*) PMNS_LAMBDA {
        const auto factor = [&](const Word* lanes) PMNS_LAMBDA {
          const auto x = load<Vector>(lanes);
          return Base == 0 ? m.template combined<kSubtract>(x, Vector{}) : x;
        };
        for (int at = start; at < start + primes.size.n; at += kWidth) {
          auto part = m.sum();
          PMNS_ROLLED
          for (int i = first; i < end; ++i) part.add(factor(a[i] + at), factor(b[i] + at));
          store(sum + at, m.template combined<false>(load<Vector>(sum + at), m.reduced(part)));
        }
      });
    }
  }

  static void spread(Word* r, const Word* pieces, const Word* table, int rows,
                     const Primes& primes) {
    auto* digits = static_cast<Word*>(__builtin_alloca(sizeof(Word) * static_cast<unsigned>(rows)));
    for_primes(primes, [&]<int Base>(const Lanes<Base>& m, int start, const Word* own) PMNS_LAMBDA {
      const Word* weights = reinterpret_cast<const residue::PrimeConstants*>(own)->pieces;
      for (int i = 0; i < rows; i += kWidth) {
        auto sum = m.sum();
        for (int k = 0; k < primes.size.primes; ++k) {
          sum.add(Lanes<Base>::of_integers(pieces + k * rows + i), Lanes<Base>::all(weights + k));
        }
        store(digits + i, m.reduced(sum));
      }
      for (int at = start; at < start + primes.size.n; at += kLine) {
        Vector totals[std::size_t{kPerLine}] = {};
        sum_rows<Base>(m.sum(), digits, table + at * rows, rows,
                       [&](int v, const auto& sum) PMNS_LAMBDA {
                         totals[v] = m.template combined<false>(totals[v], m.reduced(sum));
                       });
        PMNS_EACH(int v = 0; v < kPerLine; ++v) store(r + at + v * kWidth, totals[v]);
      }
    });
  }

  static void evaluate(Word* r, const Word* terms, const Word* table, int rows, int digits) {
    using Integers = typename Lanes<0>::Integers;
    auto* highs =
        static_cast<Word*>(__builtin_alloca(sizeof(Word) * static_cast<unsigned>(digits)));
    for (int at = 0; at < digits; at += kLine) {
      Integers low[std::size_t{kPerLine}] = {}, high[std::size_t{kPerLine}] = {};
      sum_rows<0>({}, terms, table + at * rows, rows,
                  [&](int v, const auto& sum) PMNS_LAMBDA { sum.add_digits_to(low[v], high[v]); });
      PMNS_EACH(int v = 0; v < kPerLine; ++v) {
        store(r + at + v * kWidth, low[v]);
        store(highs + at + v * kWidth, high[v]);
      }
    }
    r[digits] = 0;
    for (int i = 0; i < digits; ++i) r[i + 1] += highs[i];
  }

  // Multiplies one line of each row by its factor. For every kRowsAtOnce rows, gives each vector of
  // the line and its sum.
  template <int Base, class Take>
  static PMNS_INLINE void sum_rows(const typename Lanes<Base>::Sum& start, const Word* factors,
                                   const Word* lines, int rows, Take take) {
    for (int first = 0; first < rows; first += kRowsAtOnce) {
      typename Lanes<Base>::Sum sums[std::size_t{kPerLine}];
      PMNS_EACH(int v = 0; v < kPerLine; ++v) sums[v] = start;
      PMNS_EACH(int i = 0; i < kRowsAtOnce; ++i, lines += kLine) {
        const Vector factor = Lanes<Base>::all(factors + first + i);
        PMNS_EACH(int v = 0; v < kPerLine; ++v)
        sums[v].add(factor, load<Vector>(lines + v * kWidth));
      }
      PMNS_EACH(int v = 0; v < kPerLine; ++v) take(v, sums[v]);
    }
  }

  // Gives each prime's lanes, the start of its values in an element, and its tables.
  template <class Visit>
  static PMNS_INLINE void for_primes(const Primes& primes, Visit visit) {
    const auto [n, count] = primes.size;
    const std::ptrdiff_t stride = primes.offsets.end;
    const Word* own = primes.tables;
    for (int k = 0; k < count; ++k, own += stride) visit(Lanes<0>(own), k * n, own);
    for (int k = count; k < 2 * count; ++k, own += stride) visit(Lanes<1>(own), k * n, own);
  }
};

}  // namespace pmns::detail::PMNS_TARGET
