// Constants, laid out as the transform of fft/transform.hpp reads them.
#pragma once

#include "fft/roots.hpp"
#include "simd/buffer.hpp"

namespace pmns::detail {

/// Complex vectors: the real parts of all the lanes, then the imaginary parts.
class ComplexTable {
 public:
  ComplexTable() = default;
  ComplexTable(std::size_t vectors, std::size_t lanes)
      : lanes_(lanes), words_(2 * vectors * lanes) {}

  void set(std::size_t vector, std::size_t lane, Roots::Rounded value);
  void set(std::size_t vector, std::size_t lane, StoredRow twiddle);
  /// A map takes two vectors.
  void set(std::size_t vector, std::size_t lane, const StoredMap& map);
  [[nodiscard]] const Word* data() const { return words_.data(); }

 private:
  std::size_t lanes_ = 0;
  Buffer words_;
};

/// The tables of `Planes` for the first log2(points) stages of `roots`.
struct TransformTables {
  TransformTables(const Roots& roots, int points, int lanes, const Roots::Scaling& scaling);

  ComplexTable forward;
  ComplexTable inverse;
  /// The forward transform moves points between lanes. So lane l of vector v of a spectrum belongs
  /// to factor factor_at[v * lanes + l], as Roots numbers them.
  std::vector<int> factor_at;
};

}  // namespace pmns::detail
