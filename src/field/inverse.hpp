// Inverses, on any back end. An element that has none is an Error.
#pragma once
#include "backend/backend.hpp"

namespace pmns::detail {

/// In constant time, only whether there is an inverse shows.
Buffer inverted(const Backend& backend, const Word* a, Timing timing = Timing::constant);

/// The base of a power, or its inverse for a negative exponent.
class Base {
 public:
  Base(const Backend& backend, const Word* a, const mpz_class& exponent) : words_(a) {
    if (mpz_sgn(exponent.get_mpz_t()) < 0) {
      inverse_ = inverted(backend, a);
      words_ = inverse_.data();
    }
  }
  Base(const Base&) = delete;
  Base& operator=(const Base&) = delete;

  [[nodiscard]] const Word* words() const { return words_; }

 private:
  const Word* words_;
  Buffer inverse_;
};

}  // namespace pmns::detail
