// Powers of a fixed base by the comb of Lim and Lee (Crypto 1994).
//
// The exponent is cut into blocks of teeth * spacing bits, each with a table of 2^teeth entries. An
// entry serves `teeth` bits that lie `spacing` apart. So a power takes one product for every
// `teeth` bits and spacing - 1 squares, and a short exponent leaves the later tables alone.
#pragma once
#include "algorithms/tables.hpp"

namespace pmns::detail {

struct CombShape {
  Timing timing = Timing::constant;  ///< A lookup in constant time reads the whole table.
  Form form = Form::quick;
  std::size_t teeth = 0;
  std::size_t spacing = 0;
  std::size_t tables = 0;  ///< 0 if no comb fits
  std::size_t bytes = 0;
  std::size_t cost = SIZE_MAX;  ///< of a power, with its share of the building

  /// Of the longest exponent.
  [[nodiscard]] std::size_t bits() const { return tables * teeth * spacing; }
};

/// The fastest for that many powers with exponents of `bits` bits. It takes at most `bytes`, and
/// past 4 MiB only as many as gain a ninth for each doubling.
CombShape cheapest_comb(const Backend& backend, Timing timing, std::size_t bits, std::size_t bytes,
                        std::size_t powers = 1 << 14);

class Comb {
 public:
  Comb(const Backend& backend, const Word* base, const CombShape& shape, Threads threads);

  /// r = base^exponent, for an exponent of `bits` bits, however many. In constant time only `bits`
  /// shows in the time or the addresses.
  [[nodiscard]] Buffer power(LimbSpan exponent, std::size_t bits, Threads threads = {}) const;
  /// A power in each lane, in constant time, for at most shape.bits() bits.
  [[nodiscard]] Buffer walk(PerLane exponents, std::size_t bits) const;

 private:
  void fill_table(std::size_t table, const Rows& teeth);

  const Backend& backend_;
  CombShape shape_;
  std::vector<SecretTable> secret_tables_;
  Rows entries_;  ///< in their place, for variable time
  Buffer base_;
  Buffer beyond_;  ///< base^(2^shape.bits())
};

}  // namespace pmns::detail
