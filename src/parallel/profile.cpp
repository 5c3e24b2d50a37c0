#include "parallel/profile.hpp"

namespace pmns::detail {

void lap(const Part& part, Phase phase) { part.profile->lap(phase); }

void Profile::start() { last = std::chrono::steady_clock::now(); }

void Profile::lap(Phase phase) {
  const auto now = std::chrono::steady_clock::now();
  nanoseconds[static_cast<std::size_t>(phase)] +=
      std::chrono::duration<double, std::nano>(now - last).count();
  last = now;
  ++laps;
}

}  // namespace pmns::detail
