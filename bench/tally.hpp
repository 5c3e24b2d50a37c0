// What the library's calls say of themselves while they are timed.
#pragma once
#include <algorithm>
#include <set>

#include "support/probe.hpp"

namespace pmns::bench {

struct Tally final : detail::Probe {
  /// Counts what this thread's calls report during work().
  template <class Work>
  void watch(const Work& work) {
    struct Listening {
      ~Listening() { detail::probe = nullptr; }
    } const listening;
    detail::probe = this;
    work();
  }

  void chose(std::string_view arithmetic) override { arithmetics.insert(arithmetic); }
  void shared(int threads) override {
    ++(threads > 1 ? together : alone);
    most_threads = std::max(most_threads, threads);
  }

  std::set<std::string_view> arithmetics;
  long together = 0;  ///< Of the work that was meant for several threads
  long alone = 0;
  int most_threads = 1;
};

}  // namespace pmns::bench
