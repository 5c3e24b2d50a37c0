#pragma once
#include <chrono>
#include <string>
#include <string_view>

namespace pmns::cli {

/// Reports a long job on standard error: one line that is redrawn on a terminal, and otherwise a
/// line for each stage and every few seconds.
class Progress {
 public:
  /// Says nothing about a job that ends within `patience`.
  explicit Progress(std::chrono::milliseconds patience);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// `done` is the fraction of the stage that is finished.
  void report(std::string_view stage, double done);

 private:
  using Clock = std::chrono::steady_clock;

  bool terminal_;
  Clock::time_point silent_until_;
  Clock::time_point shown_at_;
  std::string shown_stage_;
};

}  // namespace pmns::cli
