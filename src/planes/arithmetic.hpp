// Arithmetic on digit planes, with no checks. Magnitudes are the caller's business, and a debug
// build asserts that every kernel's operands and results are within docs/bounds.md.
#pragma once
#include <cassert>
#include <memory>

#include "backend/backend.hpp"
#include "math/digits.hpp"
#include "parallel/dispatcher.hpp"
#include "planes/method.hpp"
#include "planes/scratch.hpp"

namespace pmns::detail {

class Arithmetic {
 public:
  Arithmetic(const PmnsMethod& method, const System& system, const BackendOptions& options);

  [[nodiscard]] const Engine& engine() const { return *engine_; }
  [[nodiscard]] const Layout& layout() const { return engine_->layout; }
  [[nodiscard]] const DigitKernels& digit_kernels() const { return digit_kernels_; }
  [[nodiscard]] int max_magnitude() const { return max_magnitude_; }

  [[nodiscard]] Buffer buffer() const { return Buffer(words_of(layout())); }
  [[nodiscard]] const Buffer& element_one() const { return element_one_; }

  void copy(Word* r, const Word* a) const;

  /// Operands have magnitude at most delta + 1, and a product has magnitude 1. A null b squares.
  void mul(Word* r, const Word* a, const Word* b, Threads threads) const {
    run({engine_->run, engine_->system, r, a, b, nullptr, false}, threads);
  }
  void prepare(Word* prepared, const Word* b) const;
  void mul_prepared(Word* r, const Word* a, const Word* prepared, Threads threads) const {
    run({engine_->run, engine_->system, r, a, prepared, nullptr, true}, threads);
  }

  /// r = a + b or a - b, with balanced digits even if theirs are not.
  void combine(Word* r, const Word* a, const Word* b, bool subtract) const {
    assert(are_terms(a, b));
    digit_kernels_.add(r, a, b, subtract, layout());
  }
  /// The same, reduced if need be, where `magnitude` is the sum of theirs. Returns that of r.
  int add(Word* r, const Word* a, const Word* b, bool subtract, int magnitude,
          Threads threads) const;

  /// Exact reduction, from a magnitude of up to 2 (delta + 1).
  void reduce(Word* r, const Word* a, Threads threads) const;

 private:
  void run(Job job, Threads threads) const;
  [[nodiscard]] bool are_terms(const Word* a, const Word* b) const;
  [[nodiscard]] bool are_factors(const Word* a, const Word* b) const;

  int max_magnitude_;
  std::unique_ptr<Engine> engine_;
  const DigitKernels& digit_kernels_;
  std::unique_ptr<Dispatcher> dispatcher_;
  Profile* profile_ = nullptr;
  ScratchPool scratch_;  ///< Empty if the stack will do.
  double rho_;
  double alpha_;
  // Named by their values. An element is stored times phi, so 1 / phi is the polynomial 1.
  Buffer element_over_phi_;
  Buffer element_phi_;
  Buffer element_one_;
  bool one_is_short_ = false;
};

}  // namespace pmns::detail
