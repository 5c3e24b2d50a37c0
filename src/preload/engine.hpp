// What libpmns-preload.so, which needs only the C library, shares with the engine that it loads for
// its first large call, and with `pmns run`. docs/preload.md says why they are apart.
#pragma once
#include <gmp.h>

#include <cstdint>

namespace pmns::preload {

enum Function { kPowm, kPowmUi, kPowmSec, kProbabPrime, kNextPrime, kFunctions };

/// GMP's library has these with "__g" before them.
inline constexpr const char* kNames[kFunctions] = {"mpz_powm", "mpz_powm_ui", "mpz_powm_sec",
                                                   "mpz_probab_prime_p", "mpz_nextprime"};

/// No CPU gains on a modulus or a number of fewer limbs.
inline constexpr int kLeastLimbs = 8;

struct Call {
  Function function;
  mpz_srcptr n;  ///< The modulus, or the number
  mpz_ptr r = nullptr;
  mpz_srcptr base = nullptr;
  mpz_srcptr exponent = nullptr;
  int repetitions = 0;
  int verdict = 0;
  /// The caller's own mpz_set, whose allocator is that of r.
  void (*set)(mpz_ptr, mpz_srcptr) = nullptr;
};

/// Returns false, and changes nothing, if GMP should do the call.
using Serve = bool (*)(Call& call);
inline constexpr const char* kServe = "pmns_preload_serve";

/// The file that `pmns run --report` shares with the program and its children. The variable has
/// the token in hex, and the path straight after it.
struct Counts {
  std::uint64_t token;
  std::uint64_t calls[kFunctions];
  std::uint64_t served[kFunctions];
};
inline constexpr const char* kCountsVariable = "PMNS_PRELOAD_COUNTS";

}  // namespace pmns::preload
