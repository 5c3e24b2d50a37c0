#include "bench/memory.hpp"

#include <algorithm>
#include <forward_list>
#include <fstream>
#include <string>

namespace pmns::bench {
namespace {

std::optional<double> resident_peak() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (double kib = 0; word == "VmHWM:" && status >> kib) return 1024 * kib;
  }
  return std::nullopt;
}

}  // namespace

double kept_bytes(const std::function<std::shared_ptr<void>()>& make) {
  const std::shared_ptr<void> first = make();  // makes the shared tables
  std::array<std::shared_ptr<void>, 8> counted;
  const long before = heap_in_use();
  for (auto& each : counted) each = make();
  return static_cast<double>(heap_in_use() - before) / static_cast<double>(counted.size());
}

std::optional<double> peak_bytes(const std::function<void()>& work) {
  // The work would reuse free blocks unseen, so ballast takes them up, 32 bytes at a time.
  malloc_trim(0);
  const std::forward_list<char> ballast(mallinfo2().fordblks / 32);
  // proc(5): this resets the peak to what is resident now.
  if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush)) return std::nullopt;
  const auto before = resident_peak();
  work();
  const auto after = resident_peak();
  if (!before || !after) return std::nullopt;
  return std::max(0.0, *after - *before);
}

}  // namespace pmns::bench
