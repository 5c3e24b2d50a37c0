// What a partitioned kernel sees of the threads that run it.
#pragma once
#include "simd/word.hpp"

namespace pmns::detail {

/// A * B mod E, the quotient q, the sum with q * G, and the time spent waiting for other threads.
enum class Phase { product, quotient, reduction, waiting };

struct Profile;
class Exchange;

/// One thread's share of a job. A job that runs alone has one part and no exchange.
struct Part {
  int index;
  int count;
  Exchange* exchange;
  Profile* profile;
};

/// Publishes what this part has written. It may go on working before it waits.
void arrive(const Part& part);
/// Returns once every part has arrived as often as this one.
void wait(const Part& part);
/// Adds the time since the last lap to a phase. Needs a profile.
void lap(const Part& part, Phase phase);

/// One multiplication. It fits in a cache line with the counter that announces it.
struct Job {
  void (*run)(const Job& job, const Part& part);
  const void* system;
  Word* r;
  const Word* a;
  const Word* b;  ///< Null for a square
  Word* shared;   ///< Scratch space that all the parts see
  bool prepared;  ///< b is in the form that the method multiplies by
};

}  // namespace pmns::detail
