// pmns run: another program, with libpmns-preload.so in its LD_PRELOAD.
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <numeric>

#include "cli/commands/commands.hpp"
#include "cli/errors.hpp"
#include "preload/engine.hpp"

namespace pmns::cli {
namespace {

// In a build folder it is beside the program.
std::string preload_library() {
  const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const char* place : {".", PMNS_TO_LIBRARIES}) {
    const std::string file = (folder / place / "libpmns-preload.so").lexically_normal();
    if (access(file.c_str(), R_OK) != 0) continue;
    if (file.find_first_of(" :") == std::string::npos) return file;
    refuse("LD_PRELOAD cannot name {}, whose path has a space or a colon", file);
  }
  refuse("libpmns-preload.so is neither beside {} nor in its {}", (folder / "pmns").string(),
         PMNS_TO_LIBRARIES);
}

// The exit statuses are a shell's.
[[noreturn]] void become(char** command) {
  execvp(command[0], command);
  const int error = errno;
  fmt::print(stderr, "pmns: cannot run {}: {}\n", command[0], std::strerror(error));
  _exit(error == ENOENT ? 127 : 126);
}

const preload::Counts& share_counts() {
  const int file = memfd_create("pmns-counts", MFD_CLOEXEC);
  void* shared =
      ftruncate(file, sizeof(preload::Counts)) != 0
          ? MAP_FAILED
          : mmap(nullptr, sizeof(preload::Counts), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (shared == MAP_FAILED) refuse("cannot share the counts: {}", std::strerror(errno));
  auto& counts = *static_cast<preload::Counts*>(shared);
  std::random_device random;
  counts.token = std::uint64_t{random()} << 32 | random();
  setenv(preload::kCountsVariable,
         fmt::format("{:x}/proc/{}/fd/{}", counts.token, getpid(), file).c_str(), 1);
  return counts;
}

// Passes on each signal but those that the program had too, from a terminal, or sent itself. Those
// of job control act as usual.
int wait_for(char** command) {
  sigset_t signals, before;
  sigfillset(&signals);
  for (const int signal : {SIGTSTP, SIGTTIN, SIGTTOU}) sigdelset(&signals, signal);
  sigprocmask(SIG_BLOCK, &signals, &before);
  const auto on_child = std::signal(SIGCHLD, SIG_DFL);
  const pid_t child = fork();
  if (child < 0) refuse("cannot start {}: {}", command[0], std::strerror(errno));
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGCHLD, on_child);
    sigprocmask(SIG_SETMASK, &before, nullptr);
    become(command);
  }
  int status = 0;
  while (waitpid(child, &status, WNOHANG) != child) {
    siginfo_t info{};
    const int signal = sigwaitinfo(&signals, &info);
    if (signal > 0 && signal != SIGCHLD && info.si_code != SI_KERNEL && info.si_pid != child)
      kill(child, signal);
  }
  return status;
}

void print_counts(const preload::Counts& counts) {
  const auto total = [](const auto& each) {
    return std::accumulate(std::begin(each), std::end(each), 0UL);
  };
  std::string text =
      fmt::format("pmns: served {} of {} calls\n", total(counts.served), total(counts.calls));
  for (int i = 0; i < preload::kFunctions; ++i) {
    if (counts.calls[i] == 0) continue;
    text += fmt::format("  {}: {} of {}\n", preload::kNames[i], counts.served[i], counts.calls[i]);
  }
  if (total(counts.calls) == 0) {
    text += "  The program called none of the functions that pmns replaces in a shared GMP.\n";
  } else if (total(counts.served) < total(counts.calls)) {
    text += "  GMP did the others: it is as fast on small numbers and short exponents.\n";
  }
  std::fputs(text.c_str(), stderr);
}

}  // namespace

int run_program(char** command, bool report) {
  const char* others = std::getenv("LD_PRELOAD");
  const bool keep = others != nullptr && *others != 0;
  setenv("LD_PRELOAD", ((keep ? others + std::string(":") : "") + preload_library()).c_str(), 1);
  if (!report) become(command);
  const preload::Counts& counts = share_counts();
  const int status = wait_for(command);
  print_counts(counts);
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(WTERMSIG(status), SIG_DFL);
  raise(WTERMSIG(status));
  sigset_t last;
  sigemptyset(&last);
  sigaddset(&last, WTERMSIG(status));
  sigprocmask(SIG_UNBLOCK, &last, nullptr);
  return 128 + WTERMSIG(status);
}

}  // namespace pmns::cli
