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
  [[nodiscard]] const Buffer& element_phi() const { return element_phi_; }

  void copy(Word* r, const Word* a) const;

  /// Operands have magnitude at most delta + 1, and a product has magnitude 1. A null b squares.
  void mul(Word* r, const Word* a, const Word* b, Threads threads) const {
    if (direct_.mul == nullptr) return run(r, a, b, false, threads);
    b != nullptr ? run_direct(direct_.mul, r, a, b) : run_direct(direct_.sqr, r, a, a);
  }
  void prepare(Word* prepared, const Word* b) const;
  void mul_prepared(Word* r, const Word* a, const Word* prepared, Threads threads) const {
    if (direct_.mul == nullptr) return run(r, a, prepared, true, threads);
    run_direct(direct_.mul, r, a, prepared);
  }

  /// r = a + b or a - b, with balanced digits even if theirs are not.
  void combine(Word* r, const Word* a, const Word* b, bool subtract) const {
    assert(are_terms(a, b));
    if (direct_.combine != nullptr) return direct_.combine(r, a, b, subtract);
    digit_kernels_.add(r, a, b, subtract, layout());
  }
  /// The same, reduced if need be, where `magnitude` is the sum of theirs. Returns that of r.
  int add(Word* r, const Word* a, const Word* b, bool subtract, int magnitude,
          Threads threads) const;

  /// Exact reduction, from a magnitude of up to 2 (delta + 1).
  void reduce(Word* r, const Word* a, Threads threads) const;
  [[nodiscard]] bool reduces_by_two_products() const {
    return engine_->reducer.run == nullptr && !one_is_short_;
  }

  /// For assertions.
  [[nodiscard]] bool is_reduced(const Word* a) const;

 private:
  void run(Word* r, const Word* a, const Word* b, bool prepared, Threads threads) const;
  void run_direct(decltype(DirectKernels::mul) kernel, Word* r, const Word* a,
                  const Word* b) const {
    assert(are_factors(a, b));
    kernel(r, a, b, system_);
    assert(is_reduced(r));
  }
  [[nodiscard]] bool are_terms(const Word* a, const Word* b) const;
  [[nodiscard]] bool are_factors(const Word* a, const Word* b) const;

  int max_magnitude_;
  std::unique_ptr<Engine> engine_;
  DirectKernels direct_ = engine_->direct;  // Copies, which save each small product a load
  const void* system_ = engine_->system;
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
