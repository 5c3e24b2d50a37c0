// The baselines on GMP.
#include "bench/contestants/baselines.hpp"
#include "bench/contestants/gmp_arithmetic.hpp"
#include "bench/contestants/library.hpp"
#include "bench/contestants/programs.hpp"
#include "field/state.hpp"

namespace pmns::bench {
namespace {

using detail::as_limbs;

template <Reduction kReduction>
std::unique_ptr<Contestant> reducing_by(const Operands& operands) {
  const auto make = [&operands] { return GmpArithmetic<kReduction>(operands.modulus); };
  if (operands.op == Op::setup) return setup_chain(operands, make);
  if (is_program(operands.op))
    return program_chain(GmpField<kReduction>(operands.modulus), operands);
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

// A GMP that is built for Zen has bdiv_r in assembly, in place of redc_1. redc_n needs more than 8
// limbs.
std::vector<Maker> montgomery_forms(const mpz_class& modulus) {
  std::vector<Maker> forms = {reducing_by<Reduction::redc_1>, reducing_by<Reduction::bdiv_r>};
  if (mpz_size(modulus.get_mpz_t()) > 8) forms.emplace_back(reducing_by<Reduction::redc_n>);
  return forms;
}

}  // namespace

std::unique_ptr<Contestant> gmp_montgomery(const Operands& operands) {
  const std::vector<Maker> forms = montgomery_forms(operands.modulus);
  if (!is_program(operands.op)) return fastest_of(forms, operands);
  return forms[race(forms, Operands(Case{.subject = {.modulus = operands.modulus}}))](operands);
}

std::unique_ptr<Contestant> gmp_division(const Operands& operands) {
  return reducing_by<Reduction::division>(operands);
}

std::unique_ptr<Contestant> gmp_limbs(const Operands& operands) {
  const mpz_class& modulus = operands.modulus;
  auto make = gmp_field<Reduction::division>;
  if (mpz_odd_p(modulus.get_mpz_t()) != 0) {
    const Operands products(Case{.subject = {.modulus = modulus}});
    make = std::array{gmp_field<Reduction::redc_1>, gmp_field<Reduction::bdiv_r>,
                      gmp_field<Reduction::redc_n>}[race(montgomery_forms(modulus), products)];
  }
  return field_contestant([&] { return make(modulus, operands.threads); }, operands);
}

// The baselines on GMP's mpz functions: what a program would do without this library.

namespace {

using Power = decltype(&mpz_powm);

void raise(Power power, mpz_class& r, const mpz_class& base, const mpz_class& exponent,
           const mpz_class& modulus) {
  power(r.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
}

std::unique_ptr<Contestant> rsa_with(Power power, const Operands& operands) {
  return integer_chain(operands, [power, key = CrtKey(operands)](mpz_class& x) {
    mpz_class m_p, m_q;
    raise(power, m_p, x, key.d_p, key.p);
    raise(power, m_q, x, key.d_q, key.q);
    x = m_q + key.q * detail::modulo((m_p - m_q) * key.q_inverse, key.p);
  });
}

std::unique_ptr<Contestant> own_moduli_with(Power power, const Operands& operands) {
  return integer_batch(operands, [power, &operands](Integers& xs) {
#pragma omp parallel for num_threads(operands.threads) schedule(static)
    for (std::size_t i = 0; i < xs.size(); ++i) {
      raise(power, xs[i], xs[i], operands.exponents[i], operands.moduli[i]);
    }
  });
}

void multiply_powers(Power power, const Operands& operands, mpz_class& product) {
  const mpz_class& modulus = operands.modulus;
  product = 1;
#pragma omp parallel num_threads(operands.threads)
  {
    mpz_class share = 1, factor;
#pragma omp for schedule(static) nowait
    for (std::size_t i = 0; i < operands.bases.size(); ++i) {
      raise(power, factor, operands.bases[i], operands.exponents[i], modulus);
      share = share * factor % modulus;
    }
#pragma omp critical
    product = product * share % modulus;
  }
}

std::unique_ptr<Contestant> power_with(Power power, const Operands& operands) {
  if (is_rsa(operands.op)) return rsa_with(power, operands);
  if (operands.op == Op::powm_batch) return own_moduli_with(power, operands);
  if (operands.op == Op::multi_pow) {
    return integer_chain(operands,
                         [power, &operands](mpz_class& x) { multiply_powers(power, operands, x); });
  }
  if (is_fixed_power(operands.op)) {
    return integer_chain(operands, [power, &operands](mpz_class& x) {
      raise(power, x, operands.operand, operands.exponent_from(x), operands.modulus);
    });
  }
  return integer_chain(operands, [power, &operands](mpz_class& x) {
    raise(power, x, x, operands.exponent, operands.modulus);
  });
}

}  // namespace

std::unique_ptr<Contestant> gmp_powm(const Operands& operands) {
  return power_with(mpz_powm, operands);
}

std::unique_ptr<Contestant> gmp_powm_sec(const Operands& operands) {
  return power_with(mpz_powm_sec, operands);
}

std::unique_ptr<Contestant> gmp_invert(const Operands& operands) {
  return integer_chain(operands, [&operands](mpz_class& x) {
    mpz_invert(x.get_mpz_t(), x.get_mpz_t(), operands.modulus.get_mpz_t());
  });
}

std::unique_ptr<Contestant> gmp_jacobi(const Operands& operands) {
  const auto symbol = [&n = operands.modulus](const auto&, const Limbs& x) {
    mpz_t view;
    return mpz_jacobi(mpz_roinit_n(view, x.data(), std::ssize(x)), n.get_mpz_t());
  };
  return jacobi_chain(GmpArithmetic<Reduction::division>(operands.modulus), operands, symbol);
}

std::unique_ptr<Contestant> gmp_primality(const Operands& operands) {
  return primality_chain(operands, gmp_calls_prime);
}

std::unique_ptr<Contestant> gmp_prime_search(const Operands& operands) {
  return integer_batch(operands, [](Integers& xs) {
    for (mpz_class& x : xs) x = gmp_next_prime(x);
  });
}

}  // namespace pmns::bench
