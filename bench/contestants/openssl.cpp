#include "bench/contestants/openssl.hpp"

#include "bench/contestants/baselines.hpp"
#include "bench/contestants/chain.hpp"

namespace pmns::bench {
namespace {

// Steps do not test OpenSSL's status: a failed one shows when the chain is checked against GMP.
class Montgomery {
 public:
  explicit Montgomery(const mpz_class& p) : Montgomery(Bignums::from_integer(p)) {}
  explicit Montgomery(Bignum p) : p_(std::move(p)) {
    if (!context_ || BN_MONT_CTX_set(context_.get(), p_.get(), scratch()) == 0) {
      throw Error("OpenSSL cannot set up this modulus");
    }
  }

  [[nodiscard]] Bignum from_integer(const mpz_class& x) const {
    Bignum a = Bignums::from_integer(x);
    BN_to_montgomery(a.get(), a.get(), context_.get(), scratch());
    return a;
  }

  [[nodiscard]] mpz_class to_integer(const Bignum& a) const {
    const Bignum plain = Bignums::from_integer(0);
    BN_from_montgomery(plain.get(), a.get(), context_.get(), scratch());
    return Bignums::to_integer(plain);
  }

  void mul(Bignum& r, const Bignum& a, const Bignum& b) const {
    BN_mod_mul_montgomery(r.get(), a.get(), b.get(), context_.get(), scratch());
  }

  // OpenSSL takes its squaring path when both pointers are the same.
  void sqr(Bignum& r, const Bignum& a) const { mul(r, a, a); }

  void add(Bignum& r, const Bignum& a, const Bignum& b) const {
    BN_mod_add_quick(r.get(), a.get(), b.get(), p_.get());
  }

  // x is a plain integer, before and after.
  void raise(Bignum& x, const Bignum& exponent, bool constant_time) const {
    const auto power = constant_time ? BN_mod_exp_mont_consttime : BN_mod_exp_mont;
    power(x.get(), x.get(), exponent.get(), p_.get(), scratch(), context_.get());
  }

  [[nodiscard]] const BIGNUM* modulus() const { return p_.get(); }
  [[nodiscard]] BN_MONT_CTX* context() const { return context_.get(); }

 private:
  Bignum p_;
  std::unique_ptr<BN_MONT_CTX, Freer<BN_MONT_CTX_free>> context_{BN_MONT_CTX_new()};
};

// The arithmetic of OpenSSL's private operation, without the blinding and the check that it adds.
// The paired power runs both halves at once on IFMA, at the sizes that OpenSSL has code for.
class Rsa {
 public:
  explicit Rsa(const CrtKey& key)
      : p_(key.p),
        q_(key.q),
        d_p_(Bignums::from_integer(key.d_p)),
        d_q_(Bignums::from_integer(key.d_q)),
        q_inverse_(p_.from_integer(key.q_inverse)) {}

  void apply(Bignum& x) const {
    const Bignum m_p(BN_new()), m_q(BN_new());
    BN_nnmod(m_p.get(), x.get(), p_.modulus(), scratch());
    BN_nnmod(m_q.get(), x.get(), q_.modulus(), scratch());
    BN_mod_exp_mont_consttime_x2(m_p.get(), m_p.get(), d_p_.get(), p_.modulus(), p_.context(),
                                 m_q.get(), m_q.get(), d_q_.get(), q_.modulus(), q_.context(),
                                 scratch());
    BN_mod_sub(x.get(), m_p.get(), m_q.get(), p_.modulus(), scratch());
    p_.mul(x, x, q_inverse_);
    BN_mul(x.get(), x.get(), q_.modulus(), scratch());
    BN_add(x.get(), x.get(), m_q.get());
  }

 private:
  Montgomery p_, q_;
  Bignum d_p_, d_q_, q_inverse_;
};

// With no context given, each call makes its own.
std::unique_ptr<Contestant> one_call_powers(const Operands& operands) {
  return chain(Bignums{}, operands,
               [secret = operands.op == Op::powm_sec, e = Bignums::from_integer(operands.exponent),
                m = Bignums::from_integer(operands.modulus)](Bignums, Bignum& x, const Bignum&) {
                 if (secret) {
                   BN_mod_exp_mont_consttime(x.get(), x.get(), e.get(), m.get(), scratch(),
                                             nullptr);
                 } else {
                   BN_mod_exp(x.get(), x.get(), e.get(), m.get(), scratch());
                 }
               });
}

// Two at a time, which OpenSSL runs at once where it can.
std::unique_ptr<Contestant> power_pairs(const Operands& operands) {
  return batch(
      Bignums{}, operands,
      [e = numbers_of(Bignums{}, operands.exponents), m = numbers_of(Bignums{}, operands.moduli),
       threads = operands.threads](Bignums, std::vector<Bignum>& xs) {
#pragma omp parallel for num_threads(threads) schedule(static)
        for (std::size_t i = 0; i < xs.size(); i += 2) {
          BIGNUM* x = xs[i].get();
          if (i + 1 == xs.size()) {
            BN_mod_exp_mont_consttime(x, x, e[i].get(), m[i].get(), scratch(), nullptr);
            continue;
          }
          BIGNUM* y = xs[i + 1].get();
          BN_mod_exp_mont_consttime_x2(x, x, e[i].get(), m[i].get(), nullptr, y, y, e[i + 1].get(),
                                       m[i + 1].get(), nullptr, scratch());
        }
      });
}

}  // namespace

std::unique_ptr<Contestant> openssl_montgomery(const Operands& operands) {
  if (operands.op == Op::powm_batch) return power_pairs(operands);
  if (is_function(operands.op)) return one_call_powers(operands);
  if (is_rsa(operands.op)) {
    return chain(
        Bignums{}, operands,
        [rsa = Rsa(CrtKey(operands))](Bignums, Bignum& x, const Bignum&) { rsa.apply(x); });
  }
  if (operands.op == Op::setup) {
    const std::shared_ptr<BIGNUM> p = Bignums::from_integer(operands.modulus);
    return setup_chain(operands, [p] { return Montgomery(Bignum(BN_dup(p.get()))); });
  }
  Montgomery montgomery(operands.modulus);
  if (!has_exponent(operands.op)) return arithmetic_chain(std::move(montgomery), operands);
  return chain(Bignums{}, operands,
               [montgomery = std::move(montgomery), secret = operands.op != Op::pow_vartime,
                exponent = Bignums::from_integer(operands.exponent)](
                   Bignums, Bignum& x, const Bignum&) { montgomery.raise(x, exponent, secret); });
}

}  // namespace pmns::bench
