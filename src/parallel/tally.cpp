#include "parallel/tally.hpp"

namespace pmns::detail {

Tally& tally() {
  thread_local Tally mine;
  return mine;
}

}  // namespace pmns::detail
