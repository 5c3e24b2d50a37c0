// A field's own threads. Between jobs they spin, then yield, and then sleep.
#include <system_error>

#include "parallel/dispatcher.hpp"
#include "simd/rounding.hpp"

namespace pmns::detail {
namespace {

class Members {
 public:
  Members(int threads, bool pin) : barrier_(threads) {
    members_.reserve(static_cast<std::size_t>(threads));
    for (int part = 1; part < threads; ++part) {
      Member& member = members_.emplace_back(Member{this, part, {}});
      if (const int error = start_thread(member.thread, work, &member)) {
        members_.pop_back();
        stop();
        refuse("cannot start thread {} of {}: {}", part + 1, threads,
               std::generic_category().message(error));
      }
      confine(member.thread, pin ? nth_core(part) : allowed_cores());
    }
  }
  ~Members() {
    if (!lost_in_fork()) stop();
  }
  Members(const Members&) = delete;

  /// Whether the threads stayed behind in a parent process.
  [[nodiscard]] bool lost_in_fork() const { return forks_ != fork_count(); }

  /// Wakes any that sleeps, and returns whether all were awake already.
  bool rouse() { return !order_.number.wake(); }

  SteadyClock::duration run(const Job& job) {
    announce(job);
    job.run(job, {0, barrier_.parts(), &barrier_});
    barrier_.arrive(0);
    barrier_.wait(0);
    return barrier_.take_stalls();
  }

 private:
  struct alignas(128) Order {
    Beacon number;
    Job job{};  ///< No function: stop.
  };
  struct Member {
    Members* team;
    int part;
    pthread_t thread;
  };

  static void* work(void* member) noexcept {
    Members& team = *static_cast<Member*>(member)->team;
    const Part part{static_cast<Member*>(member)->part, team.barrier_.parts(), &team.barrier_};
    const DefaultRounding rounding;
    for (std::uint32_t last = 0;; ++last) {
      Beacon& number = team.order_.number;
      const auto announced = [&] { return number.value.load(std::memory_order_acquire) != last; };
      while (!spin_until(announced, team.barrier_.spins()) && !yield_until(announced, kAwake)) {
        number.sleep(last, std::chrono::hours(1));
      }
      const Job job = team.order_.job;
      if (job.run == nullptr) return nullptr;
      job.run(job, part);
      team.barrier_.arrive(part.index);
    }
  }

  void announce(const Job& job) {
    order_.job = job;
    ++order_.number.value;
    order_.number.wake();
  }

  void stop() {
    announce(Job{});
    for (const Member& member : members_) pthread_join(member.thread, nullptr);
  }

  Order order_;
  Barrier barrier_;
  std::vector<Member> members_;
  unsigned forks_ = fork_count();
};

class Team final : public Crew {
 public:
  Team(int threads, bool pin)
      : members_(std::in_place, threads, pin), threads_(threads), pin_(pin) {}

  std::optional<SteadyClock::duration> run(const Job& job, bool insist) noexcept override {
    try {
      if (members_ && members_->lost_in_fork()) members_.emplace(threads_, pin_);
    } catch (const std::exception&) {
      return std::nullopt;  // A child that may not start threads computes alone.
    }
    // A worker takes far longer to wake than the caller takes to do the job.
    if (!members_ || !(members_->rouse() || insist)) return std::nullopt;
    return members_->run(job);
  }

 private:
  std::optional<Members> members_;
  int threads_;
  bool pin_;
};

}  // namespace

std::unique_ptr<Crew> pthread_team(int threads, bool pin) {
  return std::make_unique<Team>(threads, pin);
}

}  // namespace pmns::detail
