// The baselines on GMP's mpn functions.
#include "bench/contestants/baselines.hpp"
#include "bench/contestants/chain.hpp"
#include "bench/contestants/gmp_arithmetic.hpp"
#include "bench/contestants/library.hpp"
#include "field/state.hpp"

namespace pmns::bench {
namespace {

using detail::as_limbs;

template <Reduction kReduction>
std::unique_ptr<Contestant> reducing_by(const Operands& operands) {
  const auto make = [&operands] { return GmpArithmetic<kReduction>(operands.modulus); };
  if (operands.op == Op::setup) return setup_chain(operands, make);
  return is_conversion(operands.op) ? conversion_chain(make(), operands)
                                    : arithmetic_chain(make(), operands);
}

// GMP's products behind the library's seam, so that the library's own algorithms can run on them.
// Method::limbs would flatter us: for constant time it forgoes Karatsuba's method and redc_n.
template <Reduction kReduction>
class GmpBackend final : public detail::Backend {
 public:
  using Word = detail::Word;

  explicit GmpBackend(const mpz_class& n)
      : Backend(kSpec, n, detail::usable_features()), n_(n), arithmetic_(n) {
    const int words = detail::round_up(static_cast<int>(modulus_limbs()), detail::kLine);
    // As for Method::limbs, whose sizes these are.
    set_traits({.element_words = words,
                .sqr_cost = 800,
                .quick = {.scan_cost = detail::kMulCost / 16 / words + 1}});
    set_one(element(detail::Limbs{1}));
  }

  void mul(Word* r, const Word* a, const Word* b) const override {
    arithmetic_.multiply(as_limbs(r), as_limbs(a), as_limbs(b));
  }
  void sqr(Word* r, const Word* a) const override { arithmetic_.square(as_limbs(r), as_limbs(a)); }
  void from_limbs(Word* r, detail::Limbs x) const override {
    std::ranges::copy(arithmetic_.from_integer(detail::integer_of(x) % n_), as_limbs(r));
  }
  [[nodiscard]] detail::Limbs to_limbs(const Word* a) const override {
    const Limbs x(as_limbs(a), as_limbs(a) + modulus_limbs());
    return detail::limbs_of(arithmetic_.to_integer(x), modulus_limbs());
  }

 private:
  static constexpr detail::MethodSpec kSpec{Method::limbs, kGmpLimbs, detail::Kind::integer,
                                            kMaxFieldBits};

  mpz_class n_;
  GmpArithmetic<kReduction> arithmetic_;
};

template <Reduction kReduction>
Field gmp_field(const mpz_class& modulus, int threads) {
  return detail::FieldState::make_field(std::make_unique<GmpBackend<kReduction>>(modulus),
                                        {.threads = threads});
}

// redc_n needs more than 8 limbs.
std::vector<Maker> montgomery_forms(const mpz_class& modulus) {
  if (mpz_size(modulus.get_mpz_t()) <= 8) return {reducing_by<Reduction::redc_1>};
  return {reducing_by<Reduction::redc_1>, reducing_by<Reduction::redc_n>};
}

}  // namespace

std::unique_ptr<Contestant> gmp_montgomery(const Operands& operands) {
  return fastest_of(montgomery_forms(operands.modulus), operands);
}

std::unique_ptr<Contestant> gmp_division(const Operands& operands) {
  return reducing_by<Reduction::division>(operands);
}

std::unique_ptr<Contestant> gmp_limbs(const Operands& operands) {
  const mpz_class& modulus = operands.modulus;
  auto make = gmp_field<Reduction::division>;
  if (mpz_odd_p(modulus.get_mpz_t()) != 0) {
    const Operands products(Case{.subject = {.modulus = modulus}});
    make = race(montgomery_forms(modulus), products) == 0 ? gmp_field<Reduction::redc_1>
                                                          : gmp_field<Reduction::redc_n>;
  }
  return field_contestant([&] { return make(modulus, operands.threads); }, operands);
}

}  // namespace pmns::bench
