// Modular products at the best speed of GMP's mpn functions.
#pragma once
#include "bench/contestants/limbs.hpp"

// The reductions inside mpz_powm. GMP exports them but declares them only in gmp-impl.h.
extern "C" {
mp_limb_t __gmpn_redc_1(mp_ptr r, mp_ptr t, mp_srcptr p, mp_size_t n, mp_limb_t negated_inverse);
void __gmpn_redc_n(mp_ptr r, mp_ptr t, mp_srcptr p, mp_size_t n, mp_srcptr inverse);
}

namespace pmns::bench {

enum class Reduction { redc_1, redc_n, division };

/// As in mpz_powm, a Montgomery product is kept below R = 2^(64n) and not below p.
template <Reduction kReduction>
class GmpArithmetic {
 public:
  explicit GmpArithmetic(const mpz_class& p)
      : n_(static_cast<mp_size_t>(mpz_size(p.get_mpz_t()))),
        p_(to_limbs(p, mpz_size(p.get_mpz_t()))) {
    if (kReduction == Reduction::division) return;
    const std::size_t radix_bits = GMP_NUMB_BITS * p_.size();
    r_squared_ = to_limbs((mpz_class(1) << 2 * radix_bits) % p, p_.size());
    negated_inverse_ = negated_inverse(p);
    if (kReduction == Reduction::redc_n) {
      inverse_ = to_limbs(detail::inverse_modulo(p, mpz_class(1) << radix_bits), p_.size());
    }
  }

  [[nodiscard]] Limbs from_integer(const mpz_class& x) const {
    Limbs a = to_limbs(x, p_.size());
    if (kReduction != Reduction::division) mul(a, a, r_squared_);
    subtract_excess(a.data(), 0);
    return a;
  }

  [[nodiscard]] mpz_class to_integer(const Limbs& a) const {
    if (kReduction == Reduction::division) return from_limbs(a);
    Product t;
    std::fill_n(std::copy(a.begin(), a.end(), t.begin()), n_, 0);
    Limbs r(a.size());
    reduce(r.data(), t);
    subtract_excess(r.data(), 0);
    return from_limbs(r);
  }

  void mul(Limbs& r, const Limbs& a, const Limbs& b) const {
    multiply(r.data(), a.data(), b.data());
  }
  void sqr(Limbs& r, const Limbs& a) const { square(r.data(), a.data()); }

  /// Needs a, b < p, as from_integer gives them.
  void add(Limbs& r, const Limbs& a, const Limbs& b) const {
    subtract_excess(r.data(), mpn_add_n(r.data(), a.data(), b.data(), n_));
  }

  void multiply(mp_ptr r, mp_srcptr a, mp_srcptr b) const {
    Product t;
    mpn_mul_n(t.data(), a, b, n_);
    reduce(r, t);
  }

  void square(mp_ptr r, mp_srcptr a) const {
    Product t;
    mpn_sqr(t.data(), a, n_);
    reduce(r, t);
  }

 private:
  void reduce(mp_ptr r, Product& t) const {
    if constexpr (kReduction == Reduction::redc_1) {
      if (__gmpn_redc_1(r, t.data(), p_.data(), n_, negated_inverse_) != 0) {
        mpn_sub_n(r, r, p_.data(), n_);
      }
    } else if constexpr (kReduction == Reduction::redc_n) {
      __gmpn_redc_n(r, t.data(), p_.data(), n_, inverse_.data());
    } else {
      Product quotient;
      mpn_tdiv_qr(quotient.data(), r, 0, t.data(), 2 * n_, p_.data(), n_);
    }
  }

  void subtract_excess(mp_ptr r, mp_limb_t carry) const {
    if (carry != 0 || mpn_cmp(r, p_.data(), n_) >= 0) mpn_sub_n(r, r, p_.data(), n_);
  }

  mp_size_t n_;
  Limbs p_;
  mp_limb_t negated_inverse_ = 0;
  Limbs inverse_, r_squared_;
};

}  // namespace pmns::bench
