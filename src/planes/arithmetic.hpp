// Arithmetic on digit planes, with no checks. Magnitudes are the caller's business.
#pragma once
#include <memory>

#include "backend/backend.hpp"
#include "math/digits.hpp"
#include "parallel/dispatcher.hpp"
#include "planes/method.hpp"

namespace pmns::detail {

class Arithmetic {
 public:
  Arithmetic(const PmnsMethod& method, const System& system, const BackendOptions& options);

  [[nodiscard]] const Engine& engine() const { return *engine_; }
  [[nodiscard]] const Layout& layout() const { return engine_->layout; }
  [[nodiscard]] const DigitKernels& digit_kernels() const { return digit_kernels_; }
  [[nodiscard]] int max_magnitude() const { return max_magnitude_; }

  [[nodiscard]] Buffer buffer() const { return Buffer(words_of(layout())); }
  [[nodiscard]] const Buffer& zero() const { return zero_; }
  [[nodiscard]] const Buffer& one() const { return one_; }
  [[nodiscard]] const Buffer& phi() const { return phi_; }    ///< stored as phi^2
  [[nodiscard]] const Buffer& unit() const { return unit_; }  ///< the polynomial 1

  void copy(Word* r, const Word* a) const;

  /// Operands have magnitude at most delta + 1, and a product has magnitude 1. A null b squares.
  void mul(Word* r, const Word* a, const Word* b, Threads threads) const {
    run({engine_->run, engine_->system, r, a, b, nullptr, false}, threads);
  }
  void prepare(Word* prepared, const Word* b) const;
  void mul_prepared(Word* r, const Word* a, const Word* prepared, Threads threads) const {
    run({engine_->run, engine_->system, r, a, prepared, nullptr, true}, threads);
  }

  /// r = a + b or a - b, where `magnitude` is the sum of theirs. Returns that of r.
  int add(Word* r, const Word* a, const Word* b, bool subtract, int magnitude,
          Threads threads) const;

  /// Exact reduction, from a magnitude of up to 2 (delta + 1).
  void reduce(Word* r, const Word* a, Threads threads) const;

 private:
  void run(Job job, Threads threads) const;

  int max_magnitude_;
  std::unique_ptr<Engine> engine_;
  const DigitKernels& digit_kernels_;
  std::unique_ptr<Dispatcher> dispatcher_;
  Profile* profile_ = nullptr;
  Buffer zero_;
  Buffer unit_;
  Buffer phi_;
  Buffer one_;
  bool one_is_short_ = false;
  mpz_class rho_;
};

}  // namespace pmns::detail
