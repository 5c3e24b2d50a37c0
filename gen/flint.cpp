#include "gen/flint.hpp"

namespace pmns::detail {

void free_flint_caches_at_thread_exit() { thread_local const Finally release(flint_cleanup); }

}  // namespace pmns::detail
