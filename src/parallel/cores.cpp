#include "parallel/cores.hpp"

#include <omp.h>
#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <fstream>
#include <limits>

#include "simd/rounding.hpp"
#include "support/text.hpp"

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

bool names_cpu(const std::string& controllers) {
  return contains("," + controllers + ",", ",cpu,");
}

// A folder of cgroup v1 is named for its controllers, in any order.
std::filesystem::path cpu_mount(const std::filesystem::path& root) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(root, ignored)) {
    if (names_cpu(entry.path().filename())) return entry.path();
  }
  return root;
}

// Empty if the system does not say.
Cores affinity_of(pid_t thread) {
  Cores mask{};
  sched_getaffinity(thread, sizeof mask, &mask);
  return mask;
}

struct Process {
  Cores cores;  // before any pinning
  bool bound;   // OpenMP sets the masks of its threads, the first among them.
};

// GCC's runtime has bound the first thread before this runs, and its places are the only record of
// the mask. LLVM's binds nothing until it is started, and asking it for its places would start it.
Process process_at_load() {
  Process process{affinity_of(getpid()), false};
#if defined(KMP_VERSION_MAJOR)
  const char* bind = std::getenv("OMP_PROC_BIND");
  process.bound =
      bind != nullptr ? strcasecmp(bind, "false") != 0 : std::getenv("OMP_PLACES") != nullptr;
#else
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> cores(static_cast<std::size_t>(omp_get_place_num_procs(place)));
    omp_get_place_proc_ids(place, cores.data());
    for (const int core : cores) CPU_SET(static_cast<std::size_t>(core), &process.cores);
    process.bound = true;
  }
#endif
  return process;
}

const Process kProcess = process_at_load();

}  // namespace

int quota_cores(const std::filesystem::path& membership, const std::filesystem::path& root) {
  const DefaultRounding rounding;  // The standard library grows a path by a factor in doubles.
  int cores = kUnlimited;
  std::ifstream groups(membership);
  for (std::string line; std::getline(groups, line);) {
    const auto start = line.find(":/");
    if (start == std::string::npos) continue;
    const auto controllers = line.substr(line.find(':') + 1, start - line.find(':') - 1);
    if (!controllers.empty() && !names_cpu(controllers)) continue;
    std::filesystem::path folder = controllers.empty() ? root : cpu_mount(root);
    cores = std::min(cores, folder_quota(folder));
    for (const auto& name : std::filesystem::path(line.substr(start + 2))) {
      cores = std::min(cores, folder_quota(folder /= name));
    }
  }
  return cores;
}

Cores allowed_cores() { return kProcess.bound ? kProcess.cores : affinity_of(0); }

int available_cores() {
  // The guard of a static's initialiser is a lock, which a fork could leave held.
  static constinit std::atomic<int> quota{0};
  if (quota == 0) quota = quota_cores("/proc/self/cgroup", "/sys/fs/cgroup");
  const Cores cores = allowed_cores();
  const int count = CPU_COUNT(&cores);
  return std::clamp(count != 0 ? count : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)), 1,
                    quota.load());
}

Cores nth_core(int index) {
  Cores one{};
  index %= std::max(1, CPU_COUNT(&kProcess.cores));
  for (std::size_t core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &kProcess.cores) && index-- == 0) CPU_SET(core, &one);
  }
  return one;
}

void confine(pthread_t thread, const Cores& cores) {
  pthread_setaffinity_np(thread, sizeof cores, &cores);
}

}  // namespace pmns::detail
