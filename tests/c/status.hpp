#pragma once
#include <pmns/pmns.h>

#include <stdexcept>

/// Throws the message of a call that failed.
inline void ok(pmns_status status) {
  if (status != PMNS_OK) throw std::runtime_error(pmns_last_error());
}
