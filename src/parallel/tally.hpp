// What became of a thread's requests to share work, for the benchmark and the tests.
#pragma once

namespace pmns::detail {

/// Counts multiplications, powers and batches that were meant for several threads.
struct Tally {
  long shared = 0;
  long alone = 0;        ///< Those that fell back to one thread
  int most_threads = 1;  ///< that worked on any one

  void add(int threads) {
    ++(threads > 1 ? shared : alone);
    if (threads > most_threads) most_threads = threads;
  }
};

/// The calling thread's own, which it may reset.
Tally& tally();

}  // namespace pmns::detail
