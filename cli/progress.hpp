#pragma once
#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

namespace pmns::cli {

/// Reports a long job on standard error: one line that is redrawn on a terminal, and otherwise a
/// line for each stage and every few seconds.
class Progress {
 public:
  /// Says nothing about a job that ends within `patience`.
  explicit Progress(std::chrono::milliseconds patience) : silent_until_(Clock::now() + patience) {}
  Progress(const Progress&) = delete;
  ~Progress() {
    if (terminal_ && !shown_stage_.empty()) std::fputs("\r\033[K", stderr);
  }

  /// `done` is the fraction of the stage that is finished.
  void report(std::string_view stage, double done) {
    using namespace std::chrono_literals;
    const auto now = Clock::now();
    if (now < silent_until_) return;
    if (stage == shown_stage_ && now < shown_at_ + (terminal_ ? 100ms : 5000ms)) return;
    shown_stage_ = stage;
    shown_at_ = now;
    const std::string line = fmt::format("{}: {:.0f}%", stage, 100 * done);
    std::fputs((terminal_ ? "\r\033[K" + line : line + "\n").c_str(), stderr);
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool terminal_ = isatty(STDERR_FILENO) != 0;
  Clock::time_point silent_until_;
  Clock::time_point shown_at_;
  std::string shown_stage_;
};

}  // namespace pmns::cli
