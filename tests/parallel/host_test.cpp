// What the library's threads do to the process that hosts them.
#include <dlfcn.h>
#include <omp.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "parallel/batch.hpp"
#include "parallel/cores.hpp"
#include "tests/parallel/process.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

constexpr std::array kSchedulers = {Scheduler::pthread, Scheduler::openmp};

Parameters saved(const std::string& method) {
  return Parameters::load(PMNS_TEST_DATA "/" + method + ".json");
}

bool batch_is_right(const Field& field) {
  std::vector a(64, field.from_integer(2));
  field.pow_batch(a, a, Polynomial(64, 10));
  return field.to_integer(a.front()) == 1024 && field.to_integer(a.back()) == 1024;
}

bool rsa_is_right() {
  const RsaKey key(generate(named_prime("p256")), generate(named_prime("curve25519")), 101, 2);
  return key.private_operation(3) == power_mod(3, 101, key.modulus());
}

// What `ask` says on a worker of a batch.
bool on_a_worker(Scheduler scheduler, const std::function<bool()>& ask) {
  std::atomic<bool> asked = false;
  bool answer = false;
  bool helped = false;
  detail::for_each_index(2, {2, scheduler}, [&](std::size_t i) {
    if (i == 0) {
      helped = soon([&] { return asked.load(); });
    } else {
      answer = ask();
      asked = true;
    }
  });
  return helped && answer;
}

TEST(Host, BatchesFollowTheScheduler) {
  expect_in_a_new_process([] {
    return on_a_worker(Scheduler::pthread, [] { return omp_in_parallel() == 0; }) &&
           on_a_worker(Scheduler::openmp, [] { return omp_in_parallel() != 0; });
  });
}

TEST(Host, CanUseOpenMpInAChildAfterABatch) {
  expect_in_a_new_process([] {
    return batch_is_right(Field(saved("toeplitz"), {.threads = 2})) && rsa_is_right() &&
           holds_in_a_child([] {
             std::atomic<int> threads = 0;
#pragma omp parallel num_threads(2)
             ++threads;
             return threads == 2 && on_a_worker(Scheduler::pthread, [] { return true; });
           });
  });
}

TEST(Host, CanForkWhileAnotherThreadRunsBatches) {
  const Field field(saved("spectral"), {.threads = 3});
  const std::jthread other([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) detail::for_each_index(9, 3, [](auto) {});
  });
  for (int i = 0; i < 10; ++i) EXPECT_TRUE(holds_in_a_child([&] { return batch_is_right(field); }));
}

TEST(Host, GetsItsResultsWhenNoThreadCanStart) {
  expect_in_a_new_process([] {
    forbid_threads();
    bool right = false;
    return tally_of([&] {
             right = batch_is_right(Field(saved("spectral"), {4, Scheduler::pthread})) &&
                     batch_is_right(Field(saved("spectral"), {4, Scheduler::openmp})) &&
                     rsa_is_right();
           }).together == 0 &&
           right;
  });
}

TEST(Host, IsLeftWithNoThreadsAfterAnIdleSecond) {
  expect_in_a_new_process([] {
    const auto helped = [] { return on_a_worker(Scheduler::pthread, [] { return true; }); };
    return helped() && soon([] { return thread_count() == 1; }) && helped();
  });
}

TEST(Host, CanExitWhileABatchRuns) {
  expect_in_a_new_process([] {
    on_a_worker(Scheduler::pthread, []() -> bool { std::exit(0); });
    return false;
  });
}

TEST(Host, CanUnloadTheLibraryAfterABatch) {
  expect_in_a_new_process([] {
    for (int round = 0; round < 3; ++round) {
      void* plugin = dlopen(PMNS_TEST_PLUGIN, RTLD_NOW);
      if (plugin == nullptr) return false;
      if (!reinterpret_cast<bool (*)()>(dlsym(plugin, "pmns_run_batch"))()) return false;
      dlclose(plugin);
      if (dlopen(PMNS_TEST_PLUGIN, RTLD_NOW | RTLD_NOLOAD) != nullptr) return false;
    }
    return soon([] { return thread_count() == 1; }) && holds_in_a_child([] { return true; });
  });
}

// A signal that the host blocks only after our threads have started must stay pending for it.
TEST(Host, KeepsItsSignals) {
  expect_in_a_new_process([] {
    std::vector<Field> fields;
    for (const Scheduler scheduler : kSchedulers) {
      fields.emplace_back(saved("red64"), FieldOptions{3, scheduler});
      if (!batch_is_right(fields.back())) return false;
    }
    sigset_t signals;
    sigemptyset(&signals);
    sigset_t before;
    for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) {
      sigaddset(&signals, signal);
      pthread_sigmask(SIG_BLOCK, &signals, &before);
      kill(getpid(), signal);
      usleep(20000);
      int taken = 0;
      if (sigismember(&before, signal) != 0 || sigwait(&signals, &taken) != 0 || taken != signal) {
        return false;
      }
    }
    return thread_count() > 4;
  });
}

// Sets a variable for new processes. OpenMP reads it before `main`.
class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_(name) {
    setenv(name, value.c_str(), 0);
  }
  Variable(const Variable&) = delete;
  ~Variable() { unsetenv(name_); }

 private:
  const char* name_;
};

TEST(Host, KeepsAllItsCoresWhenOpenMpBindsThreads) {
  const detail::Cores mine = detail::allowed_cores();
  if (CPU_COUNT(&mine) < 2) GTEST_SKIP() << "needs two cores";
  const Variable cores("PMNS_TEST_CORES", std::to_string(detail::available_cores()));
  const Variable bind("OMP_PROC_BIND", "true");
  expect_in_a_new_process([] {
    const auto roams = [](const std::string& thread) {
      detail::Cores mask;
      return sched_getaffinity(std::stoi(thread), sizeof mask, &mask) == 0 && CPU_COUNT(&mask) > 1;
    };
    const Field field(saved("red64"), {.threads = 2});
    long roaming = 0;
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
      if (thread.path().filename() != std::to_string(getpid())) {
        roaming += roams(thread.path().filename()) ? 1 : 0;
      }
    }
    return roaming == 1 && on_a_worker(Scheduler::pthread, [&] { return roams("0"); }) &&
           std::to_string(detail::available_cores()) == std::getenv("PMNS_TEST_CORES");
  });
}

TEST(Host, SetsTheInstructionSetAsTheLibraryLoads) {
  const Variable isa("PMNS_ISA", "portable");
  expect_in_a_new_process([] {
    const Isa named = parse_isa(std::getenv("PMNS_ISA"));
    setenv("PMNS_ISA", "avx9", 1);
    return Field(1009).isa() <= named;
  });
}

TEST(Host, MayLimitOpenMpToOneThread) {
  const Variable limit("OMP_THREAD_LIMIT", "1");
  expect_in_a_new_process([] {
    const Field field(saved("red64"), {2, Scheduler::openmp});
    bool right = false;
    const bench::Tally tally = tally_of([&] { right = batch_is_right(field); });
    return right && tally.alone > 0 && tally.most_threads == 1;
  });
}

TEST(Host, ConfinesWorkersByConfiningTheirCaller) {
  const auto cores_of_a_worker = [](int cores) {
    return on_a_worker(Scheduler::pthread, [&] { return detail::available_cores() == cores; });
  };
  std::jthread([&] {
    detail::pin_to_core(0);
    EXPECT_TRUE(cores_of_a_worker(1));
  }).join();
  EXPECT_TRUE(cores_of_a_worker(detail::available_cores()));
}

}  // namespace
}  // namespace pmns::test
