#pragma once
#include "bench/contestants/contestant.hpp"
#include "bench/tally.hpp"
#include "bench/timer.hpp"

namespace pmns::bench {

/// What to find out about each row, besides its time.
struct Extras {
  bool phases = false;
  bool memory = false;
};

/// A case that is ready to be timed.
class Entrant {
 public:
  /// A case that cannot exist is an Error that says why.
  Entrant(const Case& spec, Store& store);

  /// Refers to this entrant, which must not move while it is in use.
  [[nodiscard]] Trial trial();

  /// After the trial: its row, once the result has been checked against GMP's.
  [[nodiscard]] Row finish(const Timing& timing, Extras extras = {});

 private:
  [[nodiscard]] bool uses_openmp() const;
  void enter_field(Store& store);
  void enter_rsa(Store& store);
  [[nodiscard]] std::shared_ptr<void> prepare() const;

  Row row_;
  const Case& spec_ = row_.spec;
  std::shared_ptr<const Operands> operands_;
  std::optional<Parameters> parameters_;
  bool pins_ = false;
  Tally tally_;
  bool openmp_suffices_ = true;
  std::unique_ptr<Contestant> contestant_;
  std::function<void(long steps)> piece_;  ///< In its place
};

/// What every study shares: where parameters come from, and how cases are timed.
struct Session {
  Session(const std::filesystem::path& cache, const std::vector<std::string>& flags,
          const Progress& report)
      : progress(report), store(cache, report), timer(flags, report) {}

  /// One row for each distinct case, in order, and compared with the others. A case that cannot
  /// exist, or whose result is wrong, gets a row that says so.
  Rows measure(const std::vector<Case>& cases, Extras extras = {});

  Progress progress;
  Store store;
  Timer timer;
};

}  // namespace pmns::bench
