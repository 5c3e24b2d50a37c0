// Modular products at the best speed of GMP's mpn functions.
#pragma once
#include "bench/contestants/limbs.hpp"

// The reductions inside mpz_powm. GMP exports them but declares them only in gmp-impl.h.
extern "C" {
mp_limb_t __gmpn_redc_1(mp_ptr r, mp_ptr t, mp_srcptr p, mp_size_t n, mp_limb_t negated_inverse);
mp_limb_t __gmpn_sbpi1_bdiv_r(mp_ptr t, mp_size_t length, mp_srcptr p, mp_size_t n,
                              mp_limb_t negated_inverse);
void __gmpn_redc_n(mp_ptr r, mp_ptr t, mp_srcptr p, mp_size_t n, mp_srcptr inverse);
}

namespace pmns::bench {

enum class Reduction { redc_1, bdiv_r, redc_n, division };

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

 protected:
  void reduce(mp_ptr r, Product& t) const {
    if constexpr (kReduction == Reduction::redc_1) {
      if (__gmpn_redc_1(r, t.data(), p_.data(), n_, negated_inverse_) != 0) {
        mpn_sub_n(r, r, p_.data(), n_);
      }
    } else if constexpr (kReduction == Reduction::bdiv_r) {
      if (__gmpn_sbpi1_bdiv_r(t.data(), 2 * n_, p_.data(), n_, negated_inverse_) != 0) {
        mpn_sub_n(r, t.data() + n_, p_.data(), n_);
      } else {
        mpn_copyi(r, t.data() + n_, n_);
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

/// With what the examples' programs need besides. They mix products with sums, so every result is
/// below p.
template <Reduction kReduction>
class GmpField : public GmpArithmetic<kReduction> {
  using Base = GmpArithmetic<kReduction>;
  using Base::n_, Base::p_;

 public:
  explicit GmpField(const mpz_class& p) : Base(p), modulus_(p) {}

  void mul(Limbs& r, const Limbs& a, const Limbs& b) const {
    Base::mul(r, a, b);
    this->subtract_excess(r.data(), 0);
  }
  void sqr(Limbs& r, const Limbs& a) const {
    Base::sqr(r, a);
    this->subtract_excess(r.data(), 0);
  }
  void sub(Limbs& r, const Limbs& a, const Limbs& b) const {
    if (mpn_sub_n(r.data(), a.data(), b.data(), n_) != 0)
      mpn_add_n(r.data(), r.data(), p_.data(), n_);
  }
  void swap(bool condition, Limbs& a, Limbs& b) const {
    mpn_cnd_swap(condition ? 1 : 0, a.data(), b.data(), n_);
  }
  void mul_int(Limbs& r, const Limbs& a, std::int64_t k) const {
    Product t;
    t[a.size()] = mpn_mul_1(t.data(), a.data(), n_, static_cast<mp_limb_t>(k));
    remainder(r.data(), t.data());
  }
  void dot(Limbs& r, std::span<const Limbs> a, std::span<const Limbs> b) const {
    Product sum, t;
    std::fill_n(sum.begin(), 2 * n_ + 1, 0);
    for (std::size_t i = 0; i < a.size(); ++i) {
      mpn_mul_n(t.data(), a[i].data(), b[i].data(), n_);
      sum[2 * p_.size()] += mpn_add_n(sum.data(), sum.data(), t.data(), 2 * n_);
    }
    remainder(&sum[p_.size()], &sum[p_.size()]);
    this->reduce(r.data(), sum);
    this->subtract_excess(r.data(), 0);
  }
  /// By Montgomery's trick, as in Field.
  void inverse_batch(std::vector<Limbs>& r, const std::vector<Limbs>& a) const {
    std::vector<Limbs> products = a;
    for (std::size_t i = 1; i < a.size(); ++i) mul(products[i], products[i - 1], a[i]);
    Limbs inverse =
        this->from_integer(detail::inverse_modulo(this->to_integer(products.back()), modulus_));
    for (std::size_t i = a.size(); i-- > 1;) {
      mul(products[i], products[i - 1], inverse);
      mul(inverse, inverse, a[i]);
    }
    products[0] = inverse;
    r.swap(products);
  }

 private:
  // Of one more limb than p has.
  void remainder(mp_ptr r, mp_srcptr x) const {
    mp_limb_t quotient[2];
    mpn_tdiv_qr(quotient, r, 0, x, n_ + 1, p_.data(), n_);
  }

  mpz_class modulus_;
};

}  // namespace pmns::bench
