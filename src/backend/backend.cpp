#include "backend/backend.hpp"

namespace pmns::detail {

Backend::Backend(const MethodSpec& spec, PerLane moduli, const Features& features)
    : spec_(spec),
      moduli_(moduli.begin(), moduli.end()),
      features_(features),
      table_kernels_(PMNS_KERNELS_FOR(features, kTableKernels)) {
  for (const LimbSpan modulus : moduli) limbs_ = std::max(limbs_, modulus.size());
}

void Backend::set_traits(BackendTraits traits) {
  traits_ = std::move(traits);
  for (int* words : {&traits_.loose.words, &traits_.quick.words, &traits_.compact.words}) {
    if (*words == 0) *words = traits_.element_words;
  }
  zero_ = Buffer(index(traits_.element_words));
}

void Backend::combine(Word* r, const Word* a, const Word* b, bool subtract) const {
  const std::vector<Limbs> x = values(a);
  std::vector<Limbs> sums = values(b);
  for (std::size_t lane = 0; lane < lanes(); ++lane) {
    negate_modulo(sums[lane], divisor(lane).limbs(), subtract ? ~Mask{0} : 0);
    sums[lane].push_back(0);
    add_to(sums[lane], x[lane]);
  }
  copy(r, element(spans_of(sums)).data());
}

DirectKernels Backend::direct() const {
  static constexpr auto self = [](const void* system) {
    return static_cast<const Backend*>(system);
  };
  return {[](Word* r, const Word* a, const Word* b, const void* it) { self(it)->mul(r, a, b); },
          [](Word* r, const Word* a, const Word*, const void* it) { self(it)->sqr(r, a); },
          [](Word* r, const Word* a, const Word* b, bool subtract, const void* it) {
            self(it)->combine(r, a, b, subtract);
          },
          this};
}

Buffer Backend::copy_of(const Word* a) const {
  Buffer r = zero_;
  copy(r.data(), a);
  return r;
}

Buffer Backend::element(PerLane x) const {
  Limbs all = divisor()(x[0]);
  all.resize(lanes() * limbs_);
  for (std::size_t lane = 1; lane < lanes(); ++lane) {
    std::ranges::copy(divisor(lane)(x[lane]), &all[lane * limbs_]);
  }
  Buffer r = zero_;
  from_limbs(r.data(), std::move(all));
  return r;
}

std::vector<Limbs> Backend::values(const Word* a) const {
  std::vector<Limbs> each(lanes());
  Limbs& all = each[0] = to_limbs(a);
  for (std::size_t lane = 1; lane < lanes(); ++lane) {
    each[lane] = limbs_of(LimbSpan(&all[lane * limbs_], divisor(lane).limbs().size()));
  }
  all.resize(divisor().limbs().size());
  return each;
}

}  // namespace pmns::detail
