// One power, on any back end. r may alias a, and is written only once nothing can throw.
#pragma once
#include <span>

#include "backend/backend.hpp"

namespace pmns::detail {

/// r = a^exponent by fixed windows and a masked scan of the table. Only `bits`, the exponent's
/// length, shows in the time or the addresses.
void power(const Backend& backend, Word* r, const Word* a, std::span<const mp_limb_t> exponent,
           std::size_t bits, Threads threads);

/// r = a^|exponent| by sliding windows.
void power_vartime(const Backend& backend, Word* r, const Word* a, const mpz_class& exponent,
                   Threads threads);

}  // namespace pmns::detail
