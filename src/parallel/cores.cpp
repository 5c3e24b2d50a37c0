#include "parallel/cores.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>

namespace pmns::detail {
namespace {

constexpr int kUnlimited = std::numeric_limits<int>::max();

// Reads cgroup v2's "QUOTA PERIOD" or v1's two files. "max" and -1 mean no limit.
int folder_quota(const std::filesystem::path& folder) {
  long quota = 0;
  long period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return kUnlimited;
  return static_cast<int>(std::clamp<long>(quota / period, 1, kUnlimited));
}

// The mask from before any pinning, which new threads would otherwise inherit.
cpu_set_t initial_mask() {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  sched_getaffinity(getpid(), sizeof mask, &mask);
  return mask;
}

const cpu_set_t kInitialMask = initial_mask();

}  // namespace

int quota_cores(const std::filesystem::path& membership, const std::filesystem::path& root) {
  int cores = kUnlimited;
  std::ifstream groups(membership);
  for (std::string line; std::getline(groups, line);) {
    const auto start = line.find(":/");
    if (start == std::string::npos) continue;
    const auto controllers = line.substr(line.find(':') + 1, start - line.find(':') - 1);
    if (!controllers.empty() && (controllers + ",").find("cpu,") == std::string::npos) {
      continue;
    }
    std::filesystem::path folder = root / controllers;
    cores = std::min(cores, folder_quota(folder));
    for (const auto& name : std::filesystem::path(line.substr(start + 2))) {
      cores = std::min(cores, folder_quota(folder /= name));
    }
  }
  return cores;
}

int available_cores() {
  static const int kQuota = quota_cores("/proc/self/cgroup", "/sys/fs/cgroup");
  cpu_set_t mask;
  const int allowed = sched_getaffinity(0, sizeof mask, &mask) == 0
                          ? CPU_COUNT(&mask)
                          : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
  return std::max(1, std::min(allowed, kQuota));
}

void pin_to_core(int index) {
  const int count = CPU_COUNT(&kInitialMask);
  if (count == 0) return;
  index %= count;
  for (std::size_t core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &kInitialMask) && index-- == 0) {
      cpu_set_t one;
      CPU_ZERO(&one);
      CPU_SET(core, &one);
      sched_setaffinity(0, sizeof one, &one);
      return;
    }
  }
}

}  // namespace pmns::detail
