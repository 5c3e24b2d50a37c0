#pragma once
#include <gmpxx.h>
#include <pmns/export.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <pmns/parameters.hpp>
#include <span>
#include <vector>

namespace pmns {

/// The raw RSA private operation x^d mod pq, by the Chinese remainder theorem. It adds no padding.
/// Each result is checked, since one fault would reveal a factor, and a wrong one is an Error. Any
/// number of threads may use a key at once.
class PMNS_API RsaKey {
 public:
  /// `p` and `q` are systems for the two primes. With two threads or more the halves run at once.
  RsaKey(const Parameters& p, const Parameters& q, const mpz_class& d, int threads = 1);
  /// The same from the primes themselves, with nothing to generate, and set up in constant time.
  RsaKey(const mpz_class& p, const mpz_class& q, const mpz_class& d, int threads = 1);

  [[nodiscard]] const mpz_class& modulus() const;
  [[nodiscard]] std::size_t byte_length() const;

  /// Big-endian and exactly byte_length() bytes each, which may be the same bytes. The input is
  /// public and must be below the modulus. Constant time in the key and the result.
  void private_operation(std::span<std::uint8_t> result, std::span<const std::uint8_t> input) const;
  /// The same for an input in [0, modulus).
  [[nodiscard]] mpz_class private_operation(const mpz_class& input) const;

  /// Both forms for many inputs, on the key's threads. Blocks of byte_length() bytes lie end to
  /// end, and the two spans may overlap. An Error names the index at fault, and changes no result.
  void private_operation_batch(std::span<std::uint8_t> results,
                               std::span<const std::uint8_t> inputs) const;
  [[nodiscard]] std::vector<mpz_class> private_operation_batch(
      std::span<const mpz_class> inputs) const;

  // With no move operations, a key that was moved from stays usable.
  RsaKey(const RsaKey&) = default;
  RsaKey& operator=(const RsaKey&) = default;
  ~RsaKey() = default;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace pmns
