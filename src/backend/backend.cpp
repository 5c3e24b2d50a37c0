#include "backend/backend.hpp"

#include <algorithm>
#include <cstring>

#include "support/integers.hpp"

namespace pmns::detail {

Backend::Backend(const MethodSpec& spec, mpz_class modulus, const Features& features)
    : spec_(spec),
      modulus_(std::move(modulus)),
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

// A value has many forms, so the difference is exported.
bool Backend::equal(const Word* a, const Word* b) const {
  Buffer difference = element();
  combine(difference.data(), a, b, true);
  mp_limb_t any = 0;
  for (const mp_limb_t limb : to_limbs(difference.data())) any |= limb;
  return any == 0;
}

}  // namespace pmns::detail
