// What a partitioned kernel sees of the threads that run it.
#pragma once
#include "simd/word.hpp"

namespace pmns::detail {

/// A * B mod E, the quotient q, and the sum with q * G.
enum class Phase { product, quotient, reduction };

/// How the parts of a job keep in step.
class Exchange {
 public:
  /// Publishes what a part has written. It may go on working before it waits.
  virtual void arrive(int part) = 0;
  /// The part has done its share of a phase. With `wait`, this returns once every part has arrived
  /// as often as this one.
  virtual void finish(int part, Phase phase, bool wait) = 0;

 protected:
  ~Exchange() = default;
};

/// One thread's share of a job. A job that runs alone has one part, and needs no exchange.
struct Part {
  int index = 0;
  int count = 1;
  Exchange* exchange = nullptr;
};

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
