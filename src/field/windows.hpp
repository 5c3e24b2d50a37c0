// One power, on any back end. r may alias a, and is written only once nothing can throw.
#pragma once
#include <span>

#include "backend/backend.hpp"

namespace pmns::detail {

/// A table of powers: the form of its entries, and the bits of the exponent that one serves.
struct Windows {
  Form form;
  std::size_t width;
};

/// The powers of a, in a table that suits an exponent of `bits` bits and is read whole each time.
class FixedWindows {
 public:
  FixedWindows(const Backend& backend, const Word* a, std::size_t bits, Threads threads);

  /// r = r^(2^(end - first)) * a^(those bits of the exponent), where r may be taken to be 1.
  void advance(Word* r, LimbSpan exponent, std::size_t first, std::size_t end, bool from_one);

 private:
  const Backend& backend_;
  Threads threads_;
  Windows windows_;
  int entries_;
  int words_;
  Buffer table_;
  Buffer factor_;
};

/// r = a^exponent by fixed windows and a masked scan of the table. Only `bits`, the exponent's
/// length, shows in the time or the addresses.
void power(const Backend& backend, Word* r, const Word* a, std::span<const mp_limb_t> exponent,
           std::size_t bits, Threads threads);

/// r = a^|exponent| by sliding windows.
void power_vartime(const Backend& backend, Word* r, const Word* a, const mpz_class& exponent,
                   Threads threads);

}  // namespace pmns::detail
