// Integers to and from the residue method's elements, in constant time. Each is one sum of the rows
// of a table. "Conversions" in docs/internals/residue.md has the bounds.
#pragma once
#include "pmns/bounds.hpp"
#include "residue/tables.hpp"

namespace pmns::detail::residue {

/// An integer is cut into *digits*, each of as many *pieces* as a base has primes.
struct Cut {
  /// The longest pieces that the bounds allow.
  Cut(const System& system, const Bounds& bounds);

  int piece_bits = kPieceBits;
  int digits = 0;
};

/// Row i is the element 2^(i * the bits of a digit) * phi, and one division by phi ends the sum.
class Importer {
 public:
  Importer(const Tables& tables, const System& system, Cut cut);

  /// x has no more limbs than the modulus.
  void operator()(Word* r, const Limbs& x) const;

  /// Elements are named by their values. They are stored times phi, so 1 / phi is the polynomial 1.
  [[nodiscard]] const Word* over_phi() const { return over_phi_.data(); }
  [[nodiscard]] const Word* phi() const { return phi_.data(); }

 private:
  const Tables& tables_;
  int piece_bits_;
  int rows_;
  Buffer over_phi_;
  Buffer phi_;
  Buffer table_;
};

/// A row is the value of one term, times 2^64. One step of Montgomery's reduction ends the sum.
class Exporter {
 public:
  Exporter(const Tables& tables, const System& system);

  /// The value in [0, modulus), in as many limbs.
  Limbs operator()(const Word* a) const;

 private:
  const Tables& tables_;
  Limbs modulus_;
  mp_limb_t negated_inverse_;
  int digit_bits_;
  int digits_;
  int rows_;
  Buffer table_;
};

}  // namespace pmns::detail::residue
