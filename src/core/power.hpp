#pragma once
#include <span>

#include "core/arithmetic.hpp"

namespace pmns::detail {

/// r = a^exponent by fixed windows and a masked scan of the table. Only `bits`, the exponent's
/// length, shows in the time or the addresses. r may alias a.
void power(const Arithmetic& arithmetic, Word* r, const Word* a,
           std::span<const mp_limb_t> exponent, std::size_t bits, Threads threads);

/// r = a^|exponent| by sliding windows.
void power_vartime(const Arithmetic& arithmetic, Word* r, const Word* a, const mpz_class& exponent);

}  // namespace pmns::detail
