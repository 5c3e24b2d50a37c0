#include "primality/baillie_psw.hpp"

#include <optional>

#include "support/integers.hpp"
#include "support/watch.hpp"

namespace pmns::detail {
namespace {

Buffer constant(const Backend& backend, const mpz_class& x) {
  Buffer r = backend.element();
  backend.from_limbs(r.data(), limbs_of(modulo(x, backend.modulus()), backend.modulus_limbs()),
                     Threads::one);
  return r;
}

mpz_class value_of(const Backend& backend, const Buffer& a) {
  return integer_of(backend.to_limbs(a.data()));
}

// Selfridge's Q, or nothing if the search shows that n is composite. A square has no such D.
std::optional<long> selfridge_q(const mpz_class& n) {
  if (mpz_perfect_square_p(n.get_mpz_t()) != 0) return std::nullopt;
  for (long d = 5;; d = d > 0 ? -d - 2 : -d + 2) {
    const int symbol = mpz_si_kronecker(d, n.get_mpz_t());
    if (symbol < 0) return (1 - d) / 4;
    if (symbol == 0 && d % n != 0) return std::nullopt;
  }
}

}  // namespace

// With n - 1 = d 2^s and d odd: 2^d = 1, or 2^(d 2^r) = -1 for some r < s.
bool is_strong_probable_prime(const Backend& backend) {
  const mpz_class minus_one = backend.modulus() - 1;
  const mp_bitcnt_t s = mpz_scan1(minus_one.get_mpz_t(), 0);
  Buffer power = constant(backend, 1);
  Word* x = power.data();
  for (mp_bitcnt_t bit = mpz_sizeinbase(minus_one.get_mpz_t(), 2); bit-- > s;) {
    checkpoint();
    backend.sqr(x, x, Threads::one);
    if (mpz_tstbit(minus_one.get_mpz_t(), bit) != 0) backend.add(x, x, x, false, 2, Threads::one);
  }
  for (mp_bitcnt_t r = 0; r < s; ++r) {
    checkpoint();
    const mpz_class value = value_of(backend, power);
    if (value == minus_one) return true;
    if (value == 1) return r == 0;
    backend.sqr(x, x, Threads::one);
  }
  return false;
}

// With n + 1 = d 2^s and d odd: U_d = 0, or V_(d 2^r) = 0 for some r < s.
//
// Let t be the ratio of the roots of X^2 - X + Q. As D and Q are units, U_k = 0 says that t^k = 1,
// and V_k = 0 that t^k = -1. The sequence W_k = t^k + t^-k has W_1 = 1 / Q - 2, and needs no powers
// of Q: W_2k = W_k^2 - 2 and W_(2k+1) = W_k W_(k+1) - W_1. In its terms, t^d = +-1 exactly when
// (W_d, W_(d+1)) = +-(2, W_1), and t^2k = -1 exactly when W_k = 0.
bool is_strong_lucas_probable_prime(const Backend& backend) {
  const mpz_class& n = backend.modulus();
  const std::optional<long> q = selfridge_q(n);
  mpz_class w1;
  if (!q || mpz_invert(w1.get_mpz_t(), mpz_class(*q).get_mpz_t(), n.get_mpz_t()) == 0) return false;
  w1 -= 2;
  const Buffer two = constant(backend, 2);
  const Buffer first = constant(backend, w1);
  const auto double_index = [&](Buffer& w) {
    backend.sqr(w.data(), w.data(), Threads::one);
    backend.add(w.data(), w.data(), two.data(), true, 2, Threads::one);
  };

  const mpz_class order = n + 1;
  const mp_bitcnt_t s = mpz_scan1(order.get_mpz_t(), 0);
  Buffer low = two;
  Buffer high = first;
  for (mp_bitcnt_t bit = mpz_sizeinbase(order.get_mpz_t(), 2); bit-- > s;) {
    checkpoint();
    const bool set = mpz_tstbit(order.get_mpz_t(), bit) != 0;
    Word* odd = (set ? low : high).data();
    backend.mul(odd, low.data(), high.data(), Threads::one);
    backend.add(odd, odd, first.data(), true, 2, Threads::one);
    double_index(set ? high : low);
  }
  for (const int sign : {1, -1}) {
    if (value_of(backend, low) == modulo(2 * sign, n) &&
        value_of(backend, high) == modulo(w1 * sign, n)) {
      return true;
    }
  }
  for (mp_bitcnt_t r = 1; r < s; ++r) {
    checkpoint();
    if (value_of(backend, low) == 0) return true;
    double_index(low);
  }
  return false;
}

}  // namespace pmns::detail
