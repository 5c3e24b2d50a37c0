#pragma once
#include <pmns/field.hpp>

#include "core/arithmetic.hpp"
#include "core/conversion.hpp"
#include "core/randomiser.hpp"

namespace pmns::detail {

/// What the copies of a Field share. It is also the only code that sees inside an Element.
struct FieldState {
  FieldState(const Parameters& parameters, const FieldOptions& options, const Tuning& tuning);

  /// The digits of an operand of this field.
  [[nodiscard]] const Word* read(const Element& a) const {
    if (a.field_ != id || a.lines_.empty()) refuse(a);
    return reinterpret_cast<const Word*>(a.lines_.data());
  }

  /// Throws unless r is of this field or empty.
  void check_destination(const Element& r) const {
    if (r.field_ != id && !r.lines_.empty()) refuse(r);
  }

  /// The digits of a destination, which is about to have this magnitude.
  Word* write(Element& r, int magnitude = 1) const {
    if (r.field_ != id || r.lines_.empty()) adopt(r);
    r.magnitude_ = magnitude;
    return reinterpret_cast<Word*>(r.lines_.data());
  }

  std::uint64_t id;
  mpz_class modulus;
  mpz_class rho;
  Method method;
  int threads;
  Arithmetic arithmetic;
  Importer importer;
  Exporter exporter;
  Randomiser randomiser;

 private:
  void adopt(Element& r) const;
  [[noreturn]] static void refuse(const Element& a);
};

struct Access {
  static const FieldState& state(const Field& field) { return *field.state_; }
  static Field make(std::shared_ptr<const FieldState> state) { return Field(std::move(state)); }
};

}  // namespace pmns::detail
