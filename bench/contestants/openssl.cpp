#include <openssl/bn.h>

#include "bench/contestants/baselines.hpp"
#include "bench/contestants/chain.hpp"

namespace pmns::bench {
namespace {

template <auto kFree>
struct Freer {
  void operator()(auto* pointer) const { kFree(pointer); }
};

using Bignum = std::unique_ptr<BIGNUM, Freer<BN_free>>;

BN_CTX* scratch() {
  thread_local const std::unique_ptr<BN_CTX, Freer<BN_CTX_free>> context(BN_CTX_new());
  return context.get();
}

struct Bignums {
  static Bignum from_integer(const mpz_class& x) {
    BIGNUM* number = nullptr;
    if (BN_hex2bn(&number, x.get_str(16).c_str()) == 0) throw Error("OpenSSL is out of memory");
    return Bignum(number);
  }

  static mpz_class to_integer(const Bignum& a) {
    std::vector<unsigned char> bytes(static_cast<std::size_t>(BN_num_bytes(a.get())));
    BN_bn2bin(a.get(), bytes.data());
    mpz_class x;
    mpz_import(x.get_mpz_t(), bytes.size(), 1, 1, 0, 0, bytes.data());
    return x;
  }
};

// Steps do not test OpenSSL's status: a failed one shows when the chain is checked against GMP.
class Montgomery {
 public:
  explicit Montgomery(const mpz_class& p) : p_(Bignums::from_integer(p)) {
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

 private:
  Bignum p_;
  std::unique_ptr<BN_MONT_CTX, Freer<BN_MONT_CTX_free>> context_{BN_MONT_CTX_new()};
};

}  // namespace

std::unique_ptr<Contestant> openssl_montgomery(const Operands& operands) {
  Montgomery montgomery(operands.modulus);
  if (!is_power(operands.op)) return arithmetic_chain(std::move(montgomery), operands);
  return chain(Bignums{}, operands,
               [montgomery = std::move(montgomery), secret = operands.op != Op::pow_vartime,
                exponent = Bignums::from_integer(operands.exponent)](
                   Bignums, Bignum& x, const Bignum&) { montgomery.raise(x, exponent, secret); });
}

}  // namespace pmns::bench
