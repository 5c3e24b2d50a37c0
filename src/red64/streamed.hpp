// The one-word multiplication for a basis and E = X^n - lambda. It is that of
// toeplitz/multiply.hpp, with the high words of A * B riding on the two dense products: see
// red64/strips.hpp. On Zen 3 that is 1.35 times as fast at 4096 bits, and 1.2 times at 8192.
#pragma once
#include "red64/strips.hpp"
#include "toeplitz/multiply.hpp"

namespace pmns::detail::PMNS_TARGET {

class StreamedMultiplier : WordMultiplier<OneWord> {
 public:
  static void multiply(const Job& job, const Part& part) { StreamedMultiplier(job, part).run(job); }

  static void pack_row(Word* inverse, Word* basis, const Word* inverse_row, const Word* basis_row,
                       int row, const WordSystem& system) {
    const int rows = Strips::rows(system.n);
    const Strips to_inverse = Strips::of_inverse(inverse, system.n);
    const Strips to_basis = Strips::of_basis(basis, system.n);
    for (int j = 0; j < system.n; j += kLanes) {
      const auto entries = load<Bits>(inverse_row + j);
      store(to_inverse.at(row, j), entries);
      if (row % 2 == 1) {
        Word* constant = to_inverse.at(rows, j);
        store(constant, load<Bits>(constant) - entries * load<Bits>(to_inverse.at(row - 1, j)));
      }
      store(to_basis.at(row, j), to_reals(load<Words>(basis_row + j)));
      Word* remainders = to_basis.at(rows + row / kShortsPerLane, j);
      auto shorts = load<Shorts>(remainders);
      for (int lane = 0; lane < kLanes; ++lane) {
        shorts[lane * kShortsPerLane + row % kShortsPerLane] =
            centred_remainder(basis_row[j + lane]);
      }
      store(remainders, shorts);
    }
  }

  // A double is within 2^10 of its entry, and the remainder settles the rest.
 private:
  PMNS_INLINE StreamedMultiplier(const Job& job, const Part& part) : WordMultiplier(job, part) {}

  static std::int16_t centred_remainder(Word x) {
    constexpr auto kModulus = static_cast<Word>(kRemainderModulus);
    return static_cast<std::int16_t>((x % kModulus + kModulus + kModulus / 2) % kModulus -
                                     kModulus / 2);
  }

  PMNS_INLINE void run(const Job& job) {
    const int n = system_.n;
    const int stride = system_.stride;
    const Span columns = share_of_columns();
    const Strips inverse = Strips::of_inverse(system_.inverse, n);
    const Strips basis = Strips::of_basis(system_.basis, n);
    Arena shared(job.shared, system_.shared_words);
    const View pieces = shared.take(1, 2 * stride);
    Word* quotient = shared.take(1, stride).data;
    const auto [a, b] = lift_operands(job, arena_.take(OneWord::kPlanes, stride));
    Word* x = arena_.take(1, stride).data;  // the low words of C, and later q in doubles
    Word* low = arena_.take(1, stride).data;
    Word* estimate = arena_.take(1, stride).data;
    Word* remainder = arena_.take(1, stride).data;

    first_product<Wrapping>(pieces, a, b, 0, geometry_.blocks);
    publish();
    finish_phase(Phase::product, geometry_.six_way);
    const Word* c = assemble<Wrapping>(pieces).data;

    for (int j = columns.first; j < columns.last; j += kLanes) {
      store(low + j, load<Words>(inverse.at(Strips::rows(n), j)));
      store(estimate + j, Reals{});
      store(remainder + j, Reals{});
    }
    Bits pairs{};
    const Rider estimates{estimate, a.at(1, 0), b.at(1, 0)};
    each_span({first_, last_}, columns, Phase::quotient, !geometry_.six_way, [&](Span rows) {
      for (int i = rows.first; i < rows.last; i += kLanes) {
        const Words words = masked({{load<Words>(c + i)}}, i).plane[0];
        store(x + i, words);
        pairs += PairedRows::pair_products(words);
      }
      stream<PairedRows>({low, x, inverse}, estimates, rows, columns);
    });
    std::uint64_t common = 0;
    for (int lane = 0; lane < kLanes; ++lane) common += pairs[lane];
    for (int j = columns.first; j < columns.last; j += kLanes) {
      store(quotient + j, masked({{as<Words>(load<Bits>(low + j) - common)}}, j).plane[0]);
    }
    publish();
    finish_phase(Phase::quotient, false);

    // The low words are spent, and the estimates of q * G take their place.
    for (int j = columns.first; j < columns.last; j += kLanes) store(low + j, Reals{});
    const View cut = arena_.take(2, stride);
    const CutRemainders q_remainders{reinterpret_cast<char*>(cut.at(0, 0)),
                                     reinterpret_cast<char*>(cut.at(1, 0))};
    // With two lanes, the last four rows may reach past the last vector of q.
    if constexpr (kLanes < kShortsPerLane) q_remainders.set(Strips::rows(n) - kLanes, Words{});
    const Rider remainders{remainder, a.at(2, 0), b.at(2, 0)};
    each_span(columns, columns, Phase::reduction, true, [&](Span rows) {
      for (int i = rows.first; i < rows.last; i += kLanes) {
        store(x + i, to_reals(load<Words>(quotient + i)));
        q_remainders.set(i, load<Words>(quotient + i));
      }
      stream<RealRows>({low, x, basis}, remainders, rows, columns);
    });
    each_tile(columns, [&]<int Vectors>(int column) {
      remainder_tile<Vectors>(remainder, q_remainders, basis, Strips::rows(n), column);
    });
    for (int j = columns.first; j < columns.last; j += kLanes) {
      const Reals roughly = load<Reals>(estimate + j) + load<Reals>(low + j);
      masked(OneWord::divide(roughly, load<Reals>(remainder + j)), j).write({job.r, stride}, j);
    }
    finish_phase(Phase::reduction, false);
  }

  // Of the dense products. The blocks of A * B are less even, since they are padded for its splits.
  [[nodiscard]] PMNS_INLINE Span share_of_columns() const {
    const int each = ((system_.n - 1) / (kLine * part_.count) + 1) * kLine;
    const int first = part_.index * each;
    const int end = (system_.n + kLanes - 1) / kLanes * kLanes;
    return {first, first + each < end ? first + each : end};
  }

  // Visits all the rows, in whole vectors. A part starts on those that it made itself, while the
  // others travel.
  template <class Visit>
  PMNS_INLINE void each_span(Span own, Span columns, Phase phase, bool wait, Visit visit) const {
    if (own.first >= own.last) own = {0, 0};
    const Span spans[] = {own, {own.last, system_.n}, {0, own.first}};
    PMNS_ROLLED
    for (int k = 0; k < 3; ++k) {
      if (k == 1) finish_phase(phase, wait);
      if (columns.first < columns.last && spans[k].first < spans[k].last) visit(spans[k]);
    }
  }

  template <class Rows>
  PMNS_INLINE void stream(const DenseProduct& dense, const Rider& rider, Span rows,
                          Span columns) const {
    if (rows.last > system_.n) rows.last = system_.n + system_.n % 2;
    each_tile(columns, [&]<int Vectors>(int column) {
      stream_tile<Rows, Vectors>(dense, rider, rows, column);
    });
  }
};

}  // namespace pmns::detail::PMNS_TARGET
