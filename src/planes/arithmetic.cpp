#include "planes/arithmetic.hpp"

#include <cstring>

#include "math/lattice.hpp"
#include "simd/rounding.hpp"

namespace pmns::detail {
namespace {

// A quarter of musl's 128 KiB stack. A product that needs more takes over a microsecond, which
// hides the pool's one atomic exchange.
constexpr int kMaxStackWords = (32 << 10) / sizeof(Word);

}  // namespace

Arithmetic::Arithmetic(const PmnsMethod& method, const System& system,
                       const BackendOptions& options)
    : max_magnitude_(system.delta + 1),
      engine_(method.make_engine(system, options)),
      digit_kernels_(PMNS_KERNELS_FOR(options.features, kDigitKernels)),
      profile_(options.tuning.profile),
      scratch_(engine_->scratch_words > kMaxStackWords ? engine_->scratch_words : 0),
      rho_(system.rho.get_d()),
      alpha_(operand_bound(system.rho, system.delta).get_d()),
      element_over_phi_(to_digits({1}, layout())),
      element_phi_(to_digits(
          represent_power_of_two(system, method.zeros, 2 * (bit_length(method.phi(system)) - 1)),
          layout())),
      element_one_(buffer()) {
  mul(element_one_.data(), element_phi_.data(), element_over_phi_.data(), Threads::one);
  one_is_short_ = 2 * max_norm(from_digits(element_one_.data(), layout())) <=
                  operand_bound(system.rho, system.delta);
  if (engine_->parts > 1)
    dispatcher_ = std::make_unique<Dispatcher>(engine_->parts, options.scheduler,
                                               options.tuning.pin, options.tuning.always_partition);
}

void Arithmetic::copy(Word* r, const Word* a) const {
  std::memmove(r, a, words_of(layout()) * sizeof(Word));
}

void Arithmetic::run(Word* r, const Word* a, const Word* b, bool prepared, Threads threads) const {
  const DefaultRounding rounding;
  Job job{engine_->run, system_, r, a, b, nullptr, prepared};
  assert(are_factors(job.a, job.b == nullptr || job.prepared ? job.a : job.b));
  const ScratchPool::Lease lease(scratch_);
  const std::size_t stack_words = lease.words() != nullptr ? 1 : index(engine_->scratch_words);
  void* stack = __builtin_alloca_with_align(stack_words * sizeof(Word), 1024);
  job.shared = lease.words() != nullptr ? lease.words() : static_cast<Word*>(stack);
  Profile* profile = threads == Threads::all ? profile_ : nullptr;
  if (profile != nullptr) profile->start();
  if (dispatcher_ == nullptr || threads == Threads::one || !dispatcher_->run(job, profile)) {
    job.run(job, {0, 1, nullptr, profile});
  }
  assert(is_reduced(r));
}

bool Arithmetic::is_reduced(const Word* a) const {
  const DefaultRounding rounding;
  return is_balanced(a, layout()) && largest_coefficient(a, layout()) < rho_;
}

bool Arithmetic::are_terms(const Word* a, const Word* b) const {
  const DefaultRounding rounding;
  return largest_coefficient(a, layout()) <= alpha_ && largest_coefficient(b, layout()) <= alpha_;
}

bool Arithmetic::are_factors(const Word* a, const Word* b) const {
  const DefaultRounding rounding;
  const double x = largest_coefficient(a, layout());
  const double y = largest_coefficient(b, layout());
  return is_balanced(a, layout()) && is_balanced(b, layout()) && x <= 2 * alpha_ && y <= alpha_ &&
         x * y <= alpha_ * alpha_;
}

void Arithmetic::prepare(Word* prepared, const Word* b) const {
  assert(are_factors(b, b));
  if (direct_.mul != nullptr) return engine_->prepare(prepared, b);
  const DefaultRounding rounding;
  engine_->prepare(prepared, b);
}

int Arithmetic::add(Word* r, const Word* a, const Word* b, bool subtract, int magnitude,
                    Threads threads) const {
  combine(r, a, b, subtract);
  if (magnitude <= max_magnitude_) return magnitude;
  reduce(r, r, threads);
  return 1;
}

// Algorithm 10 of the AMNS paper takes two reductions. One will do if |a| |one| <= alpha^2.
void Arithmetic::reduce(Word* r, const Word* a, Threads threads) const {
  if (const Reducer& reducer = engine_->reducer; reducer.run != nullptr) {
    reducer.run(r, a, reducer.tables.get());
    assert(is_reduced(r));
  } else if (one_is_short_) {
    mul(r, a, element_one_.data(), threads);
  } else {
    mul(r, a, element_over_phi_.data(), threads);
    mul(r, r, element_phi_.data(), threads);
  }
}

}  // namespace pmns::detail
