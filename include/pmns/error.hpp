#pragma once
#include <pmns/export.h>

#include <stdexcept>

namespace pmns {

/// Every failure that the library reports. `what()` names the cause.
class PMNS_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace pmns
