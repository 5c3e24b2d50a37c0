#pragma once

namespace pmns::detail {

/// How many forks separate this process from the one that loaded the library. A child has none of
/// its parent's threads, and GCC's OpenMP would wait for them for ever.
unsigned fork_count();

}  // namespace pmns::detail
