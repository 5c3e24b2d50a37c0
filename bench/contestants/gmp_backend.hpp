// GMP's products behind the library's seam, so that the library's own algorithms can run on them.
// Method::limbs would flatter us: for constant time it forgoes Karatsuba's method and redc_n.
#pragma once
#include "bench/contestants/gmp_arithmetic.hpp"
#include "field/state.hpp"

namespace pmns::bench {

template <Reduction kReduction>
class GmpBackend final : public detail::Backend {
 public:
  using Word = detail::Word;
  using Threads = detail::Threads;

  explicit GmpBackend(const mpz_class& n)
      : Backend(kSpec, n, detail::usable_features()), arithmetic_(n) {
    const int words = detail::round_up(static_cast<int>(modulus_limbs()), detail::kLine);
    // As for Method::limbs, whose sizes these are.
    const detail::FactorTraits factor{.words = words,
                                      .scan_cost = detail::kMulCost / 16 / words + 1};
    set_traits({.element_words = words, .sqr_cost = 800, .quick = factor, .compact = factor});
    detail::Buffer one = element();
    store(one.data(), arithmetic_.from_integer(1 % n));
    set_one(std::move(one));
  }

  void mul(Word* r, const Word* a, const Word* b, Threads /*threads*/) const override {
    arithmetic_.multiply(limbs(r), limbs(a), limbs(b));
  }

  void sqr(Word* r, const Word* a, Threads /*threads*/) const override {
    arithmetic_.square(limbs(r), limbs(a));
  }

  // No operation that is timed on this back end adds.
  void combine(Word* r, const Word* a, const Word* b, bool subtract) const override {
    const mpz_class x = bench::from_limbs(load(a)), y = bench::from_limbs(load(b));
    const mpz_class sum = subtract ? mpz_class(x - y) : mpz_class(x + y);
    store(r, bench::to_limbs(detail::modulo(sum, modulus()), modulus_limbs()));
  }

  void reduce(Word* r, const Word* a, Threads /*threads*/) const override { copy(r, a); }

  void from_limbs(Word* r, detail::Limbs x, Threads /*threads*/) const override {
    store(r, arithmetic_.from_integer(detail::integer_of(x) % modulus()));
  }

  [[nodiscard]] detail::Limbs to_limbs(const Word* a) const override {
    return detail::limbs_of(arithmetic_.to_integer(load(a)), modulus_limbs());
  }

 private:
  static constexpr detail::MethodSpec kSpec{Method::limbs, "gmp-limbs", detail::Kind::integer,
                                            kMaxFieldBits};

  static mp_srcptr limbs(const Word* words) { return reinterpret_cast<mp_srcptr>(words); }
  static mp_ptr limbs(Word* words) { return reinterpret_cast<mp_ptr>(words); }

  [[nodiscard]] Limbs load(const Word* a) const { return {limbs(a), limbs(a) + modulus_limbs()}; }
  static void store(Word* r, const Limbs& x) { std::copy(x.begin(), x.end(), limbs(r)); }

  GmpArithmetic<kReduction> arithmetic_;
};

template <Reduction kReduction>
Field gmp_field(const mpz_class& modulus, int threads) {
  return detail::Access::make(std::make_shared<const detail::FieldState>(
      std::make_unique<GmpBackend<kReduction>>(modulus), FieldOptions{.threads = threads}));
}

}  // namespace pmns::bench
