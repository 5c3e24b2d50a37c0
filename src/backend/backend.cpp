#include "backend/backend.hpp"

#include <algorithm>
#include <cstring>

#include "support/integers.hpp"

namespace pmns::detail {

Backend::Backend(const MethodSpec& spec, mpz_class modulus, const Features& features)
    : spec_(spec),
      modulus_(std::move(modulus)),
      divisor_(limbs_in_place(modulus_)),
      features_(features),
      digit_kernels_(PMNS_KERNELS_FOR(features, kDigitKernels)) {}

void Backend::set_traits(BackendTraits traits) {
  traits_ = std::move(traits);
  traits_.loose.words = std::max(traits_.loose.words, traits_.element_words);
  zero_ = Buffer(index(traits_.element_words));
}

void Backend::prepare(Word* factor, const Word* b, Form /*form*/) const { copy(factor, b); }

void Backend::mul_prepared(Word* r, const Word* a, const Word* factor, Form /*form*/,
                           Threads threads) const {
  mul(r, a, factor, threads);
}

void Backend::settle(Word* r, const Word* a, Word /*weight*/, Threads threads) const {
  reduce(r, a, threads);
}

void Backend::copy(Word* r, const Word* a) const {
  std::memmove(r, a, index(traits_.element_words) * sizeof(Word));
}

void Backend::copy_if(Mask mask, Word* r, const Word* a) const {
  digit_kernels_.copy_if(r, a, traits_.element_words, static_cast<Word>(mask));
}

void Backend::swap_if(Mask mask, Word* a, Word* b) const {
  digit_kernels_.swap_if(a, b, traits_.element_words, static_cast<Word>(mask));
}

// A value has many forms, so the difference is exported.
bool Backend::equal(const Word* a, const Word* b) const {
  Buffer difference = element();
  combine(difference.data(), a, b, true);
  return zero_mask(to_limbs(difference.data())) != 0;
}

}  // namespace pmns::detail
