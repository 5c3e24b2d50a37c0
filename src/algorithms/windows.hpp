// One power in each lane. r may alias a. Of the exponents, only `bits` shows in the time or the
// addresses.
#pragma once
#include "algorithms/tables.hpp"

namespace pmns::detail {

/// The powers of a, in a table that suits exponents of `bits` bits.
class FixedWindows {
 public:
  FixedWindows(const Backend& backend, const Word* a, std::size_t bits);

  /// r = r^(2^(end - first)) * a^(those bits of the exponent), where r may be taken to be 1.
  void advance(Word* r, PerLane exponents, std::size_t first, std::size_t end, bool from_one) {
    advance(std::array{Run{this, r, exponents}}, first, end, from_one);
  }

  struct Run {
    FixedWindows* windows;
    Word* r;
    PerLane exponents;
  };
  /// The same for one, or for two that were made for the same `bits` on back ends that pair.
  static void advance(std::span<const Run> runs, std::size_t first, std::size_t end, bool from_one);

 private:
  const Backend& backend_;
  std::pair<Form, std::size_t> shape_;  ///< of the entries, and the bits that one serves
  SecretTable table_;
  Buffer factor_;
};

inline void power(const Backend& backend, Word* r, const Word* a, PerLane exponents,
                  std::size_t bits) {
  FixedWindows(backend, a, bits).advance(r, exponents, 0, bits, true);
}
inline void power(const Backend& backend, Word* r, const Word* a, LimbSpan exponent,
                  std::size_t bits) {
  power(backend, r, a, PerLane(&exponent, 1), bits);
}

/// The same in one lane, with threads: they share each multiplication if the back end can do that,
/// and otherwise relay a power that is long enough to gain.
void threaded_power(const Backend& backend, Word* r, const Word* a, LimbSpan exponent,
                    std::size_t bits, Threads threads);

/// The relay itself, whatever it gains. The first thread does what the second is late for, so the
/// load on the machine can change the words of r, though never their value.
void relayed_power(const Backend& backend, Word* r, const Word* a, LimbSpan exponent,
                   std::size_t bits, Threads threads);

}  // namespace pmns::detail
