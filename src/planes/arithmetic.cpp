#include "planes/arithmetic.hpp"

#include <cassert>
#include <cstring>

#include "math/lattice.hpp"
#include "simd/rounding.hpp"

namespace pmns::detail {

Arithmetic::Arithmetic(const PmnsMethod& method, const System& system,
                       const BackendOptions& options)
    : max_magnitude_(system.delta + 1),
      engine_(method.make_engine(system, options)),
      digit_kernels_(PMNS_KERNELS_FOR(options.features, kDigitKernels)),
      profile_(options.tuning.profile),
      zero_(buffer()),
      unit_(to_digits({1}, layout())),
      phi_(to_digits(represent_power_of_two(system, 2 * method.phi_bits(system)), layout())),
      one_(buffer()),
      rho_(system.rho) {
  mul(one_.data(), phi_.data(), unit_.data(), Threads::one);
  one_is_short_ =
      2 * max_norm(from_digits(one_.data(), layout())) <= operand_bound(rho_, system.delta);
  if (engine_->parts > 1)
    dispatcher_ = std::make_unique<Dispatcher>(engine_->parts, options.scheduler,
                                               options.tuning.pin, options.tuning.always_partition);
}

void Arithmetic::copy(Word* r, const Word* a) const {
  std::memmove(r, a, words_of(layout()) * sizeof(Word));
}

void Arithmetic::run(Job job, Threads threads) const {
  const DefaultRounding rounding;
  job.shared = static_cast<Word*>(
      __builtin_alloca_with_align(index(engine_->shared_words) * sizeof(Word), 1024));
  Profile* profile = threads == Threads::all ? profile_ : nullptr;
  if (profile != nullptr) profile->start();
  if (dispatcher_ == nullptr || threads == Threads::one || !dispatcher_->run(job, profile)) {
    job.run(job, {0, 1, nullptr, profile});
  }
  assert(all_below(job.r, layout(), rho_));
}

void Arithmetic::prepare(Word* prepared, const Word* b) const {
  const DefaultRounding rounding;
  engine_->prepare(prepared, b);
}

int Arithmetic::add(Word* r, const Word* a, const Word* b, bool subtract, int magnitude,
                    Threads threads) const {
  digit_kernels_.add(r, a, b, subtract, layout());
  if (magnitude <= max_magnitude_) return magnitude;
  reduce(r, r, threads);
  return 1;
}

// Algorithm 10 of the AMNS paper takes two reductions. One will do if |a| |one| <= alpha^2.
void Arithmetic::reduce(Word* r, const Word* a, Threads threads) const {
  if (one_is_short_) {
    mul(r, a, one_.data(), threads);
  } else {
    mul(r, a, unit_.data(), threads);
    mul(r, r, phi_.data(), threads);
  }
}

}  // namespace pmns::detail
