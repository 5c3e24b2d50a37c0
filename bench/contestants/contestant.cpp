#include "bench/contestants/contestant.hpp"

#include <algorithm>

namespace pmns::bench {

void Contestant::run(long steps) {
  while (steps > 0) {
    turn();
    const long now = operands_.lap > 0 ? std::min(steps, operands_.lap - steps_) : steps;
    advance(now);
    steps_ += now;
    steps -= now;
  }
}

void Contestant::turn() {
  if (operands_.lap == 0 || steps_ < operands_.lap) return;
  if (first_lap_.empty()) {
    first_lap_ = values();
  } else if (values() != first_lap_) {
    laps_agree_ = false;
  }
  restart();
  steps_ = 0;
}

bool Contestant::agrees_with_gmp() {
  // After an even count of inversions, doing nothing would look right.
  if (is_inversion(operands_.op) && steps_ % 2 == 0) run(1);
  return laps_agree_ && values() == operands_.expected(steps_) &&
         (first_lap_.empty() || first_lap_ == operands_.expected(operands_.lap));
}

}  // namespace pmns::bench
