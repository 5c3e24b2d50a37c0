#include "planes/backend.hpp"

#include "planes/arithmetic.hpp"
#include "planes/exporter.hpp"
#include "planes/importer.hpp"
#include "planes/loose_sums.hpp"
#include "planes/randomiser.hpp"

namespace pmns::detail {
namespace {

class PlanesBackend final : public Backend, Representatives {
 public:
  PlanesBackend(const PmnsMethod& method, const System& system, const BackendOptions& options)
      : Backend(method.spec, system.modulus, options.features),
        Representatives(system),
        arithmetic_(method, system, options),
        loose_sums_(arithmetic_, system, method.bounds(system)),
        importer_(arithmetic_, system),
        exporter_(arithmetic_, system, bit_length(method.phi(system)) - 1),
        randomiser_(&arithmetic_.engine(), system, method.zeros) {
    const Engine& engine = arithmetic_.engine();
    const FactorTraits factor{.words = engine.prepared_words,
                              .prepare_cost = engine.costs.prepare,
                              .mul_cost = kMulCost - engine.costs.prepare,
                              .scan_cost = engine.costs.scan};
    set_traits({.element_words = static_cast<int>(words_of(engine.layout)),
                .max_magnitude = arithmetic_.max_magnitude(),
                .loose = loose_sums_.traits(),
                .sqr_cost = engine.costs.sqr,
                .quick = factor,
                .compact = factor,
                .parts = engine.parts,
                .splits = engine.splits});
    set_one(arithmetic_.element_one());
  }

  void mul(Word* r, const Word* a, const Word* b, Threads threads) const override {
    arithmetic_.mul(r, a, b, threads);
  }
  void sqr(Word* r, const Word* a, Threads threads) const override {
    arithmetic_.mul(r, a, nullptr, threads);
  }
  void prepare(Word* factor, const Word* b, Form /*form*/) const override {
    arithmetic_.prepare(factor, b);
  }
  void mul_prepared(Word* r, const Word* a, const Word* factor, Form /*form*/,
                    Threads threads) const override {
    arithmetic_.mul_prepared(r, a, factor, threads);
  }
  void combine(Word* r, const Word* a, const Word* b, bool subtract) const override {
    arithmetic_.combine(r, a, b, subtract);
  }
  void reduce(Word* r, const Word* a, Threads threads) const override {
    if (arithmetic_.reduces_by_two_products() && traits().loose.max_weight > 0) {
      loose_sums_.settle(r, {a, false}, threads);
    } else {
      arithmetic_.reduce(r, a, threads);
    }
  }
  void settle(Word* r, const Word* a, Word /*weight*/, Threads threads) const override {
    loose_sums_.settle(r, {a, true}, threads);
  }
  void from_limbs(Word* r, Limbs x, Threads threads) const override {
    importer_(r, std::move(x), threads);
  }
  [[nodiscard]] Limbs to_limbs(const Word* a) const override { return exporter_(a); }

  [[nodiscard]] const Representatives* representatives() const override { return this; }

 private:
  [[nodiscard]] Polynomial coefficients(const Word* a) const override {
    return from_digits(a, arithmetic_.layout());
  }
  void set_coefficients(Word* r, const Polynomial& coefficients) const override {
    copy(r, to_digits(coefficients, arithmetic_.layout()).data());
  }
  [[nodiscard]] Polynomial randomised(const Polynomial& x, const Random& random) const override {
    return randomiser_(x, random);
  }

  Arithmetic arithmetic_;
  LooseSums loose_sums_;
  Importer importer_;
  Exporter exporter_;
  Randomiser randomiser_;
};

}  // namespace

std::unique_ptr<Backend> make_planes_backend(const PmnsMethod& method, const System& system,
                                             const BackendOptions& options) {
  return std::make_unique<PlanesBackend>(method, system, options);
}

}  // namespace pmns::detail
