#pragma once
#include <sys/random.h>

#include <cerrno>
#include <pmns/error.hpp>
#include <system_error>

#include "support/limbs.hpp"

namespace pmns::detail {

/// From the operating system, which gives at most 256 bytes at a time.
inline Limbs random_limbs(std::size_t count) {
  Limbs random(count);
  for (std::size_t i = 0; i < count; i += 32) {
    if (getentropy(&random[i], std::min<std::size_t>(count - i, 32) * sizeof(mp_limb_t)) != 0) {
      throw Error("the operating system gave no randomness: " +
                  std::generic_category().message(errno));
    }
  }
  return random;
}

}  // namespace pmns::detail
