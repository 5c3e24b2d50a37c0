// Powers of a fixed base by the comb of Lim and Lee (Crypto 1994).
//
// The exponent is cut into blocks of teeth * spacing bits, each with a table of 2^teeth entries. An
// entry serves `teeth` bits that lie `spacing` apart. So a power takes one product for every
// `teeth` bits and spacing - 1 squares, and a short exponent leaves the later tables alone.
#pragma once
#include <span>

#include "field/factor.hpp"
#include "field/state.hpp"

namespace pmns::detail {

/// Whether a lookup reads the whole table, to hide the exponent, or just one entry.
enum class Lookup { scan, direct };

struct CombShape {
  Lookup lookup = Lookup::scan;
  Form form = Form::quick;
  std::size_t teeth = 0;
  std::size_t spacing = 0;
  std::size_t tables = 0;  ///< 0 if no comb fits
  std::size_t bytes = 0;

  /// Of the longest exponent.
  [[nodiscard]] std::size_t bits() const { return tables * teeth * spacing; }
};

/// The fastest for exponents of `bits` bits that takes at most `bytes`.
CombShape cheapest_comb(const Backend& backend, Lookup lookup, std::size_t bits, std::size_t bytes);

class Comb {
 public:
  Comb(const FieldState& state, const Word* base, const CombShape& shape);

  /// r = base^exponent, for an exponent of `bits` bits, however many. With Lookup::scan only `bits`
  /// shows in the time or the addresses.
  [[nodiscard]] Buffer power(std::span<const mp_limb_t> exponent, std::size_t bits) const;

 private:
  void fill_table(std::size_t table, const Rows& teeth);
  void walk(Word* r, std::span<const mp_limb_t> exponent, std::size_t tables) const;

  const Backend& backend_;
  CombShape shape_;
  Rows entries_;
  Buffer beyond_;  ///< base^(2^shape.bits())
};

}  // namespace pmns::detail
