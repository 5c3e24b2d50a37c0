#include "planes/loose_sums.hpp"

#include <algorithm>

namespace pmns::detail {

LooseSums::LooseSums(const Arithmetic& arithmetic, const System& system, const Bounds& bounds)
    : arithmetic_(arithmetic), kernels_(arithmetic.digit_kernels()), layout_(arithmetic.layout()) {
  const mpz_class reduced = system.rho - 1;
  const mpz_class high = reduced / 2;
  const mpz_class slack = reduced - bounds.product_bound(high, reduced);
  cut_bits_ = std::min(bit_length(slack), layout_.planes * layout_.digit_bits) - 1;
  if (cut_bits_ < 1) return;

  shift_ = std::min(bit_length(reduced) / 2, cut_bits_ - 1);
  const int digit_bits = layout_.planes > 1 ? layout_.digit_bits : shift_;
  const mpz_class top_digit = (reduced >> index(std::max(layout_.planes - 1, 1) * digit_bits)) + 2;
  const mpz_class weight =
      std::min<mpz_class>(((high - 1) << index(cut_bits_)) / reduced,
                          power_of_two(62) / std::max(power_of_two(digit_bits), top_digit));
  if (weight < 2 * arithmetic.max_magnitude()) return;
  max_weight_ = weight.get_si();

  Buffer power = to_digits({power_of_two(cut_bits_)}, layout_);
  arithmetic.mul(power.data(), power.data(), arithmetic.element_phi().data(), Threads::one);
  factor_ = Buffer(index(arithmetic.engine().prepared_words));
  arithmetic.prepare(factor_.data(), power.data());
}

// One word has no bits to spare, so its sums are wide.
LooseTraits LooseSums::traits() const {
  if (layout_.planes == 1) {
    return {max_weight_, 2 * layout_.stride, kernels_.add_wide, layout_.stride, shift_};
  }
  return {.max_weight = max_weight_,
          .kernels = kernels_.add_words,
          .count = layout_.planes * layout_.stride};
}

void LooseSums::settle(Word* r, Summand a, Threads threads) const {
  auto* high =
      static_cast<Word*>(__builtin_alloca_with_align(words_of(layout_) * sizeof(Word), 512));
  if (layout_.planes > 1) {
    kernels_.cut_digits(r, high, a.words, cut_bits_, layout_);
  } else {
    kernels_.cut_wide(r, high, a.words, a.loose, cut_bits_, layout_.stride, shift_);
  }
  arithmetic_.mul_prepared(high, high, factor_.data(), threads);
  arithmetic_.combine(r, r, high, false);
  assert(arithmetic_.is_reduced(r));
}

}  // namespace pmns::detail
