// The residue method: a PMNS whose elements stay transformed. docs/internals/residue.md has the
// proofs.
#include <cassert>

#include "residue/conversions.hpp"

namespace pmns::detail {
namespace {

mpz_class residue_phi(const System& system) { return residue::product_of(system.bases[0]); }

Bounds residue_bounds(const System& system) {
  const mpz_class phi = residue_phi(system);
  const mpz_class quotient = phi / 2 + (phi >> residue::kExcessBits) + 2;
  Polynomial added = column_sums(rotations(system.m, system.external));
  for (mpz_class& sum : added) sum *= quotient;
  const double second = residue::product_of(system.bases[1]).get_d();
  return {system, phi, added, [second](const mpz_class&, const mpz_class& rho) {
            return std::vector<Margin>{{"share of the second base", rho.get_d() / second, 0.499}};
          }};
}

class ResidueBackend final : public PmnsBackend {
 public:
  ResidueBackend(const System& system, const BackendOptions& options, residue::Cut cut)
      : PmnsBackend(kResidue.spec, system.modulus, options.features),
        tables_(system, residue::kernels_for(options), cut.piece_bits),
        importer_(tables_, system, cut),
        exporter_(tables_, system) {
    // "Reduction" in docs/internals/residue.md bounds both magnitudes.
    const mpz_class alpha = operand_bound(system.rho, system.delta);
    const auto at_most = [](const mpz_class& x) {
      return std::min<mpz_class>(x, power_of_two(60)).get_si();
    };
    // "Sums of products" there bounds this one.
    const mpz_class shares = residue::product_of(system.bases[1]) * 499 / 1000 / system.rho;
    const Word most_shares =
        std::clamp<Word>(at_most(std::min<mpz_class>(shares, system.rho - 1)), 1, 1 << 16);
    // The costs come from `pmns bench --methods residue --op mul,pow`.
    set_traits(
        {.element_words = tables_.element_words(),
         .max_magnitude = system.delta + 1,
         .loose = {.max_magnitude = at_most(alpha * (system.delta + 1) * degree(system.external))},
         .dot = {most_shares * (system.delta + 1) * (system.delta + 1), tables_.element_words()},
         .quick = {.prepare_cost = 80, .mul_cost = 960, .scan_cost = 55}});
    Buffer one = element();
    tables_.multiply(one.data(), importer_.phi(), importer_.over_phi());
    most_for_one_product_ =
        at_most(alpha * (system.delta + 1) / max_norm(tables_.coefficients(one.data())));
    set_one(std::move(one));
  }

  void mul(Word* r, const Word* a, const Word* b) const override {
    assert(tables_.holds(a) && tables_.holds(b));
    tables_.multiply(r, a, b);
  }
  void sqr(Word* r, const Word* a) const override { mul(r, a, a); }
  void prepare(Word* factor, const Word* b, Form /*form*/) const override {
    assert(tables_.holds(b));
    tables_.run(tables_.kernels().prepare, factor, b, tables_.primes());
  }
  void mul_prepared(Word* r, const Word* a, const Word* factor, Form /*form*/) const override {
    assert(tables_.holds(a));
    tables_.multiply(r, a, factor, residue::Task::prepared);
  }
  // Alternate calls gain 3% at n = 16 on Zen 3, which has no kernel for pairs.
  [[nodiscard]] bool pairs_with(const Backend& other) const override {
    return tables_.primes().size.n == 16 && &other.spec() == &spec() &&
           &tables_of(other).sized() == &tables_.sized();
  }
  void mul_pair(const Operands& x, const Backend& other, const Operands& y,
                std::optional<Form> form) const override {
    const auto kernel = tables_.sized().multiply_pair;
    if (kernel == nullptr) return Backend::mul_pair(x, other, y, form);
    tables_.run(kernel, residue::Product{x.r, x.a, x.b, tables_.primes().tables},
                residue::Product{y.r, y.a, y.b, tables_of(other).primes().tables},
                form ? residue::Task::prepared : residue::Task::product);
  }
  void combine(Word* r, const Word* a, const Word* b, bool subtract) const override {
    assert(tables_.holds(a) && tables_.holds(b));
    tables_.combine(r, a, b, subtract);
  }
  void reduce(Word* r, const Word* a) const override {
    settle(r, a, 2 * Word{traits().max_magnitude});
  }
  void settle(Word* r, const Word* a, Word magnitude) const override {
    if (magnitude <= most_for_one_product_) return tables_.multiply(r, a, one());
    tables_.multiply(r, a, importer_.over_phi());
    tables_.multiply(r, r, importer_.phi());
  }
  void scale(Word* r, const Word* a, std::uint64_t k) const override {
    if (k > static_cast<std::uint64_t>(traits().loose.max_magnitude))
      return Backend::scale(r, a, k);
    auto* factor = static_cast<Word*>(
        __builtin_alloca_with_align(index(traits().element_words) * sizeof(Word), 512));
    tables_.set_constant(factor, k);
    tables_.multiply(factor, factor, importer_.phi());
    mul(r, a, factor);
  }
  void add_products(Word* sum, Factors a, Factors b) const override {
    tables_.run(tables_.kernels().accumulate, sum, a.data(), b.data(), static_cast<int>(a.size()),
                tables_.primes());
  }
  Word reduce_products(Word* r, Word* sum, Word weight) const override {
    mul(r, sum, radix_.data());
    const Word shares = divide_up(weight, Word{traits().max_magnitude} * traits().max_magnitude);
    return shares > 1 ? shares + 1 : 1;
  }
  void from_limbs(Word* r, Limbs x) const override { importer_(r, x); }
  [[nodiscard]] Limbs to_limbs(const Word* a) const override { return exporter_(a); }
  [[nodiscard]] Polynomial coefficients(const Word* a) const override {
    return tables_.coefficients(a);
  }
  [[nodiscard]] Buffer element_of(const Polynomial& coefficients) const override {
    return tables_.element_of(coefficients);
  }

 private:
  static const residue::Tables& tables_of(const Backend& other) {
    return static_cast<const ResidueBackend&>(other).tables_;
  }

  residue::Tables tables_;
  residue::Importer importer_;
  residue::Exporter exporter_;
  Buffer radix_ = tables_.radix();
  Word most_for_one_product_ = 0;
};

}  // namespace

const residue::Kernels& residue::kernels_for(const BackendOptions& options) {
  const RealResidueKernels reals = PMNS_KERNELS_FOR(options.features, kRealResidueKernels);
  if (options.features.ifma || options.tuning.emulate_ifma || reals == nullptr) {
    return PMNS_IFMA_KERNELS_FOR(options.features, kIntegerResidueKernels);
  }
  return *reals;
}

const PmnsMethod kResidue = {
    .spec = {Method::residue, "residue", Kind::pmns, kMaxModulusBits},
    .zeros = Zeros::rotations,
    .search = Search::residue,
    .shaped = false,
    .external_form = "X^n - lambda with n = 16, 24, 32, 48, 64, 96 or 128",
    .suits =
        [](const Polynomial& external) {
          return is_binomial(external) && residue::size_index(degree(external)) >= 0;
        },
    .phi = residue_phi,
    .check_bases = residue::check_bases,
    .bounds = residue_bounds,
    .make_backend = [](const PmnsMethod&, const System& system,
                       const BackendOptions& options) -> std::unique_ptr<Backend> {
      return std::make_unique<ResidueBackend>(system, options,
                                              residue::Cut(system, residue_bounds(system)));
    }};

}  // namespace pmns::detail
