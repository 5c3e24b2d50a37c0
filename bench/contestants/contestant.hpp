#pragma once

#include "bench/contestants/operands.hpp"

namespace pmns::bench {

/// Dependent chains of one operation: each step needs the result of the step before.
class Contestant {
 public:
  Contestant(const Contestant&) = delete;
  virtual ~Contestant() = default;

  void run(long steps) {
    while (steps > 0) {
      turn();
      const long now = operands_.lap > 0 ? std::min(steps, operands_.lap - steps_) : steps;
      advance(now);
      steps_ += now;
      steps -= now;
    }
  }

  /// If a lap has just ended, starts the next, which `run` would otherwise do on the clock.
  void turn() {
    if (operands_.lap == 0 || steps_ < operands_.lap) return;
    if (first_lap_.empty()) {
      first_lap_ = values();
    } else if (values() != first_lap_) {
      laps_agree_ = false;
    }
    restart();
    steps_ = 0;
  }

  /// Checks the outcome of every step so far, the timed ones included. It may take one more.
  [[nodiscard]] bool agrees_with_gmp() {
    // After an even count of inversions, doing nothing would look right.
    if (is_inversion(operands_.op) && steps_ % 2 == 0) run(1);
    return laps_agree_ && values() == operands_.expected(steps_) &&
           (first_lap_.empty() || first_lap_ == operands_.expected(operands_.lap));
  }

  /// For set-up: the memory that its result holds.
  [[nodiscard]] virtual std::optional<double> kept() const { return std::nullopt; }

 protected:
  /// The operands must outlive the contestant.
  explicit Contestant(const Operands& operands) : operands_(operands) {}

  [[nodiscard]] const Operands& operands() const { return operands_; }

 private:
  virtual void advance(long steps) = 0;
  /// Puts every chain back at its start.
  virtual void restart() = 0;
  [[nodiscard]] virtual Integers values() const = 0;

  const Operands& operands_;
  long steps_ = 0;  // Since the last start
  Integers first_lap_;
  bool laps_agree_ = true;
};

}  // namespace pmns::bench
