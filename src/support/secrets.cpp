#include "support/secrets.hpp"

#include <algorithm>

namespace pmns::detail {

[[gnu::noinline]] bool reveal(std::uint64_t x) {
  bool nonzero = false;
  if (x != 0) {
    nonzero = true;
    asm volatile("" : "+r"(nonzero));  // keeps the branch
  }
  return nonzero;
}

// GMP allocates nothing for a zero until it grows.
void wipe(mpz_class& x) {
  mpz_ptr raw = x.get_mpz_t();
  if (raw->_mp_alloc > 0) {
    wipe(raw->_mp_d, static_cast<std::size_t>(raw->_mp_alloc) * sizeof(mp_limb_t));
  }
  raw->_mp_size = 0;
}

// tests/support/wiping_test.cpp shows that this is deep enough.
[[gnu::noinline]] void wipe_stack(std::size_t limbs) {
  const std::size_t bytes = std::min<std::size_t>(12 * 1024 + 256 * limbs, 76 * 1024);
  wipe(__builtin_alloca(bytes), bytes);
}

}  // namespace pmns::detail
