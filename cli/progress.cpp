#include "cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

namespace pmns::cli {

using namespace std::chrono_literals;

Progress::Progress(std::chrono::milliseconds patience)
    : terminal_(isatty(STDERR_FILENO) != 0), silent_until_(Clock::now() + patience) {}

Progress::~Progress() {
  if (terminal_ && !shown_stage_.empty()) std::fputs("\r\033[K", stderr);
}

void Progress::report(std::string_view stage, double done) {
  const auto now = Clock::now();
  if (now < silent_until_) return;
  if (stage == shown_stage_ && now < shown_at_ + (terminal_ ? 100ms : 5000ms)) return;
  shown_stage_ = stage;
  shown_at_ = now;
  const std::string line = fmt::format("{}: {:.0f}%", stage, 100 * done);
  std::fputs((terminal_ ? "\r\033[K" + line : line + "\n").c_str(), stderr);
}

}  // namespace pmns::cli
