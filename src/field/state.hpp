#pragma once
#include <memory>
#include <pmns/field.hpp>

#include "backend/backend.hpp"

namespace pmns::detail {

/// What the copies of a Field share. It is also the only code that sees inside an Element.
struct FieldState {
  FieldState(std::unique_ptr<const Backend> arithmetic, const FieldOptions& options);

  /// The words of an operand of this field.
  [[nodiscard]] const Word* read(const Element& a) const {
    if (a.field_ != id || a.lines_.empty()) refuse(a);
    return reinterpret_cast<const Word*>(a.lines_.data());
  }

  /// Throws unless r is of this field or empty.
  void check_destination(const Element& r) const {
    if (r.field_ != id && !r.lines_.empty()) refuse(r);
  }

  /// Calls fill(words of r), which returns their magnitude, or nothing if that is 1. It may throw
  /// only before it writes: r then keeps its value, or is zero if it was empty.
  template <class Fill>
  void write(Element& r, Fill fill) const {
    if (r.field_ != id || r.lines_.empty()) adopt(r);
    Word* words = reinterpret_cast<Word*>(r.lines_.data());
    if constexpr (std::is_void_v<decltype(fill(words))>) {
      fill(words);
      r.magnitude_ = 1;
    } else {
      r.magnitude_ = fill(words);
    }
  }

  /// The same for a new element, whose words start as zero.
  template <class Fill>
  [[nodiscard]] Element make(Fill fill) const {
    Element r;
    write(r, fill);
    return r;
  }

  std::uint64_t id;
  std::unique_ptr<const Backend> backend;
  int threads;
  Scheduler scheduler;
  bool automatic;  ///< No method was named, so a batch may take another arithmetic.

 private:
  void adopt(Element& r) const;
  [[noreturn]] static void refuse(const Element& a);
};

struct Access {
  static const FieldState& state(const Field& field) { return *field.state_; }
  static Field make(std::shared_ptr<const FieldState> state) {
    return {Field::Made{}, std::move(state)};
  }
};

/// Returns the count if it is from 1 to kMaxThreads, and throws otherwise.
int checked_threads(int threads);

}  // namespace pmns::detail
