#include "bench/contestants/baselines.hpp"
#include "bench/contestants/chain.hpp"
#include "bench/contestants/limbs.hpp"

// The reductions inside mpz_powm. GMP exports them but declares them only in gmp-impl.h.
extern "C" {
mp_limb_t __gmpn_redc_1(mp_ptr r, mp_ptr t, mp_srcptr p, mp_size_t n, mp_limb_t negated_inverse);
void __gmpn_redc_n(mp_ptr r, mp_ptr t, mp_srcptr p, mp_size_t n, mp_srcptr inverse);
}

namespace pmns::bench {
namespace {

enum class Reduction { redc_1, redc_n, division };

// As in mpz_powm, a Montgomery product is kept below R = 2^(64n) and not below p.
template <Reduction kReduction>
class GmpArithmetic {
 public:
  explicit GmpArithmetic(const mpz_class& p)
      : n_(static_cast<mp_size_t>(mpz_size(p.get_mpz_t()))),
        p_(to_limbs(p, mpz_size(p.get_mpz_t()))),
        negated_inverse_(negated_inverse(p)) {
    const mpz_class r = mpz_class(1) << (GMP_NUMB_BITS * p_.size());
    inverse_ = to_limbs(inverse(p, r), p_.size());
    r_squared_ = to_limbs(r * r % p, p_.size());
  }

  [[nodiscard]] Limbs from_integer(const mpz_class& x) const {
    Limbs a = to_limbs(x, p_.size());
    if (kReduction != Reduction::division) mul(a, a, r_squared_);
    subtract_excess(a, 0);
    return a;
  }

  [[nodiscard]] mpz_class to_integer(const Limbs& a) const {
    if (kReduction == Reduction::division) return from_limbs(a);
    Product t;
    std::fill_n(std::copy(a.begin(), a.end(), t.begin()), n_, 0);
    Limbs r(a.size());
    reduce(r, t);
    subtract_excess(r, 0);
    return from_limbs(r);
  }

  void mul(Limbs& r, const Limbs& a, const Limbs& b) const {
    Product t;
    mpn_mul_n(t.data(), a.data(), b.data(), n_);
    reduce(r, t);
  }

  void sqr(Limbs& r, const Limbs& a) const {
    Product t;
    mpn_sqr(t.data(), a.data(), n_);
    reduce(r, t);
  }

  // Needs a, b < p, as from_integer gives them.
  void add(Limbs& r, const Limbs& a, const Limbs& b) const {
    subtract_excess(r, mpn_add_n(r.data(), a.data(), b.data(), n_));
  }

 private:
  void reduce(Limbs& r, Product& t) const {
    if constexpr (kReduction == Reduction::redc_1) {
      if (__gmpn_redc_1(r.data(), t.data(), p_.data(), n_, negated_inverse_) != 0) {
        mpn_sub_n(r.data(), r.data(), p_.data(), n_);
      }
    } else if constexpr (kReduction == Reduction::redc_n) {
      __gmpn_redc_n(r.data(), t.data(), p_.data(), n_, inverse_.data());
    } else {
      Product quotient;
      mpn_tdiv_qr(quotient.data(), r.data(), 0, t.data(), 2 * n_, p_.data(), n_);
    }
  }

  void subtract_excess(Limbs& r, mp_limb_t carry) const {
    if (carry != 0 || mpn_cmp(r.data(), p_.data(), n_) >= 0) {
      mpn_sub_n(r.data(), r.data(), p_.data(), n_);
    }
  }

  mp_size_t n_;
  Limbs p_;
  mp_limb_t negated_inverse_;
  Limbs inverse_, r_squared_;
};

template <Reduction kReduction>
std::unique_ptr<Contestant> montgomery_with(const Operands& operands) {
  const GmpArithmetic<kReduction> arithmetic(operands.modulus);
  return is_conversion(operands.op) ? conversion_chain(arithmetic, operands)
                                    : arithmetic_chain(arithmetic, operands);
}

std::unique_ptr<Contestant> power_with(decltype(&mpz_powm) powm, const Operands& operands) {
  return integer_chain(operands, [powm, e = operands.exponent, p = operands.modulus](mpz_class& x) {
    powm(x.get_mpz_t(), x.get_mpz_t(), e.get_mpz_t(), p.get_mpz_t());
  });
}

}  // namespace

std::unique_ptr<Contestant> gmp_montgomery(const Operands& operands) {
  const Maker by_limbs = montgomery_with<Reduction::redc_1>;
  // redc_n needs more than 8 limbs.
  if (mpz_size(operands.modulus.get_mpz_t()) <= 8) return by_limbs(operands);
  return fastest_of({by_limbs, montgomery_with<Reduction::redc_n>}, operands);
}

std::unique_ptr<Contestant> gmp_division(const Operands& operands) {
  return arithmetic_chain(GmpArithmetic<Reduction::division>(operands.modulus), operands);
}

std::unique_ptr<Contestant> gmp_powm(const Operands& operands) {
  return power_with(mpz_powm, operands);
}

std::unique_ptr<Contestant> gmp_powm_sec(const Operands& operands) {
  return power_with(mpz_powm_sec, operands);
}

}  // namespace pmns::bench
