// One constant-time power on two cores: one thread squares while the other multiplies.
#pragma once
#include <span>

#include "backend/backend.hpp"

namespace pmns::detail {

/// As `power`, with a field's threads: they share each multiplication if the back end can do that,
/// and otherwise relay a power that is long enough to gain.
void threaded_power(const Backend& backend, Word* r, const Word* a,
                    std::span<const mp_limb_t> exponent, std::size_t bits, int threads,
                    Scheduler scheduler);

/// The relay itself, whatever it gains. The first thread does what the second is late for, so the
/// load on the machine can change the words of r, though never their value.
void relayed_power(const Backend& backend, Word* r, const Word* a,
                   std::span<const mp_limb_t> exponent, std::size_t bits, int threads,
                   Scheduler scheduler);

}  // namespace pmns::detail
