#pragma once
#include <gmpxx.h>
#include <pmns/export.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <pmns/field.hpp>
#include <span>

namespace pmns {

inline constexpr std::size_t kDefaultTableBytes = std::size_t{4} << 20;
inline constexpr std::int64_t kMaxTableExponentBits = std::int64_t{1} << 24;

/// Many powers of one base, from tables. Any number of threads may use one at once. It keeps its
/// field alive, and a copy shares the tables.
class PMNS_API FixedBase {
 public:
  /// The tables serve exponents of up to `exponent_bits` bits, and take at most `table_bytes` in
  /// all. Longer and negative exponents are right too, but slower.
  FixedBase(const Field& field, const Element& base, std::int64_t exponent_bits,
            std::size_t table_bytes = kDefaultTableBytes);
  FixedBase(const Field& field, const mpz_class& base, std::int64_t exponent_bits,
            std::size_t table_bytes = kDefaultTableBytes);

  /// Constant time in the base and in the exponent's value, as their namesakes in Field are.
  void pow(Element& r, const mpz_class& exponent) const;
  void pow_bytes(Element& r, std::span<const std::uint8_t> exponent) const;
  /// Faster, for public exponents. The first call builds a table of its own.
  void pow_vartime(Element& r, const mpz_class& exponent) const;
  /// `pow` for each exponent, on the field's threads, and in lanes where that is faster. An Error
  /// names the index at fault, and leaves all of r as it was.
  void pow_batch(std::span<Element> r, std::span<const mpz_class> exponents) const;

  [[nodiscard]] const Field& field() const;
  /// What the tables take once both are built.
  [[nodiscard]] std::size_t table_bytes() const;

  // With no move operations, one that was moved from stays usable.
  FixedBase(const FixedBase&) = default;
  FixedBase& operator=(const FixedBase&) = default;
  ~FixedBase() = default;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace pmns
