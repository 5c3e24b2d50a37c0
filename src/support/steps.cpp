#include "support/steps.hpp"

#include <bit>
#include <vector>

#include "support/integers.hpp"
#include "support/watch.hpp"

namespace pmns::detail {
namespace {

constexpr int kBailliePswRounds = 24;

// Up to this size, splitting a product saves less than it costs.
constexpr std::size_t kWholeBits = 4096;

std::size_t bits_of(const mpz_class& x) { return mpz_sizeinbase(x.get_mpz_t(), 2); }
bool bit_of(const mpz_class& x, std::size_t i) { return mpz_tstbit(x.get_mpz_t(), i) != 0; }

// x mod 2^bits
mpz_class low(const mpz_class& x, std::size_t bits) {
  mpz_class r;
  mpz_fdiv_r_2exp(r.get_mpz_t(), x.get_mpz_t(), bits);
  return r;
}

// a b mod 2^bits, by Mulders' short product (2000).
mpz_class low_product(const mpz_class& a, const mpz_class& b, std::size_t bits) {
  if (bits <= kWholeBits) return low(a * b, bits);
  const std::size_t rest = bits / 256 * 64;
  const std::size_t cut = bits - rest;
  const mpz_class cross =
      low_product(a >> cut, low(b, rest), rest) + low_product(low(a, rest), b >> cut, rest);
  return low(low(a, cut) * low(b, cut) + (cross << cut), bits);
}

// Congruent to a b modulo 2^bits - 1, and not much longer. It joins the products modulo the two
// factors 2^half - 1 and 2^half + 1.
mpz_class wrapped_product(const mpz_class& a, const mpz_class& b, std::size_t bits) {
  if (bits <= kWholeBits || bits % 2 != 0) return a * b;
  const std::size_t half = bits / 2;
  const mpz_class a0 = low(a, half), a1 = a >> half, b0 = low(b, half), b1 = b >> half;
  const mpz_class u = wrapped_product(a0 + a1, b0 + b1, half);
  const mpz_class v = (a0 - a1) * (b0 - b1);
  const mpz_class twice = u + v + ((u - v) << half);
  mpz_class folded = low(twice, bits) + (twice >> bits);
  if (mpz_odd_p(folded.get_mpz_t()) != 0) folded += (mpz_class(1) << bits) - 1;
  return folded >> 1;
}

// Montgomery's form for an odd n, with R = 2^bits. As in GMP, a reduction takes one short product
// and one modulo R - 1, which is a quarter faster than a division. Values are in [0, n).
class Montgomery {
 public:
  explicit Montgomery(const mpz_class& n)
      : n_(n), bits_(64 * mpz_size(n.get_mpz_t())), ring_((mpz_class(1) << bits_) - 1) {
    for (std::size_t right = 2; right < 2 * bits_; right *= 2) {
      inverse_ = low(inverse_ * (2 - low(n, right) * inverse_), std::min(right, bits_));
    }
  }

  [[nodiscard]] mpz_class enter(const mpz_class& x) const { return modulo(x << bits_, n_); }

  // t / R. With q n = t modulo R, that is the difference of their high halves, and the two halves
  // of q n add up to q n modulo R - 1.
  [[nodiscard]] mpz_class reduce(const mpz_class& t) const {
    const mpz_class bottom = low(t, bits_);
    const mpz_class sum = wrapped_product(low_product(bottom, inverse_, bits_), n_, bits_);
    return minus(t >> bits_, modulo(sum - bottom, ring_));
  }

  [[nodiscard]] mpz_class minus(const mpz_class& a, const mpz_class& b) const {
    return a < b ? mpz_class(a - b + n_) : mpz_class(a - b);
  }

  mpz_class operator()(const mpz_class& a, const mpz_class& b) const {
    checkpoint();
    return reduce(a * b);
  }

 private:
  mpz_class n_;
  std::size_t bits_;
  mpz_class ring_;
  mpz_class inverse_ = 1;
};

// Sliding windows, whose table is built as far as it is needed.
template <class Multiply>
mpz_class slide(mpz_class r, const mpz_class& x, const mpz_class& exponent, const Multiply& times) {
  const std::size_t bits = bits_of(exponent);
  const std::size_t width = std::min<std::size_t>(std::bit_width(bits) * 5 / 8 + 1, 9);
  const mpz_class square = times(x, x);
  std::vector<mpz_class> odd_powers = {x};
  for (std::size_t end = bits; end > 0;) {
    std::size_t first = end - 1;
    if (bit_of(exponent, first)) {
      first = mpz_scan1(exponent.get_mpz_t(), end - std::min(end, width));
    }
    std::size_t digit = 0;
    while (end > first) {
      r = times(r, r);
      digit = 2 * digit + (bit_of(exponent, --end) ? 1 : 0);
    }
    if (digit == 0) continue;
    while (odd_powers.size() <= digit / 2) odd_powers.push_back(times(odd_powers.back(), square));
    r = times(r, odd_powers[digit / 2]);
  }
  return r;
}

// Modulo 2^k, the order of an odd number divides 2^k, and the k-th power of an even one is zero.
mpz_class power_modulo_twos(const mpz_class& x, const mpz_class& exponent, std::size_t k) {
  if (!bit_of(x, 0) && exponent >= k) return 0;
  return slide(1, low(x, k), low(exponent, k), [k](const mpz_class& a, const mpz_class& b) {
    checkpoint();
    return low_product(a, b, k);
  });
}

// With n - 1 = d 2^s and d odd: a^d = 1, or a^(d 2^r) = -1 for some r < s.
bool passes_strong_test(const mpz_class& n, const mpz_class& a, PowerFunction power) {
  const mpz_class minus_one = n - 1;
  const mp_bitcnt_t s = mpz_scan1(minus_one.get_mpz_t(), 0);
  mpz_class x = power(a, minus_one >> s, n);
  if (x == 1) return true;
  for (mp_bitcnt_t r = 1; r < s && x != minus_one; ++r) {
    checkpoint();
    x = x * x % n;
  }
  return x == minus_one;
}

// primes/baillie_psw.cpp derives this form of the strong Lucas test, and runs it on a back end.
bool passes_lucas_test(const mpz_class& n) {
  if (mpz_perfect_square_p(n.get_mpz_t()) != 0) return false;
  long d = 5;
  while (mpz_si_kronecker(d, n.get_mpz_t()) == 1) d = d > 0 ? -d - 2 : -d + 2;
  const mpz_class q = (1 - d) / 4;
  if (gcd(q * d, n) != 1) return false;

  const Montgomery times(n);
  const mpz_class two = times.enter(2);
  const mpz_class first = times.enter(power_mod(q, -1, n) - 2);
  const mpz_class order = n + 1;
  const mp_bitcnt_t s = mpz_scan1(order.get_mpz_t(), 0);
  mpz_class w[2] = {two, first};
  for (mp_bitcnt_t bit = bits_of(order); bit-- > s;) {
    const int set = mpz_tstbit(order.get_mpz_t(), bit);
    w[1 - set] = times.minus(times(w[0], w[1]), first);
    w[set] = times.minus(times(w[set], w[set]), two);
  }
  if (w[0] == two && w[1] == first) return true;
  if (w[0] == times.minus(0, two) && w[1] == times.minus(0, first)) return true;
  for (mp_bitcnt_t r = 1; r < s; ++r) {
    if (w[0] == 0) return true;
    w[0] = times.minus(times(w[0], w[0]), two);
  }
  return false;
}

}  // namespace

// A product takes up to about a nanosecond for each square of its limbs, and less past 1024 limbs.
bool needs_steps(mpz_srcptr modulus, std::size_t products) {
  if (Watched::current() == nullptr) return false;
  const std::size_t limbs = mpz_size(modulus);
  return products > (std::size_t{1} << 28) / (limbs * std::min<std::size_t>(limbs, 1024) + 16);
}

void power_in_gmp(mpz_ptr r, mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr modulus) {
  if (!needs_steps(modulus, mpz_sizeinbase(exponent, 2))) {
    checkpoint();
    return mpz_powm(r, base, exponent, modulus);
  }
  const mpz_class n = abs(mpz_class(modulus));
  const mpz_class x(base);
  const mpz_class e(exponent);
  mpz_set(r, power_in_steps(e < 0 ? power_mod(x, -1, n) : x, abs(e), n).get_mpz_t());
}

bool prime_in_gmp(const mpz_class& n, int rounds) {
  const int extra = std::max(rounds - kBailliePswRounds, 0);
  // GMP's Baillie-PSW test takes as long as three powers.
  if (!needs_steps(n.get_mpz_t(), bits_of(n) * index(3 + extra))) {
    checkpoint();
    return mpz_probab_prime_p(n.get_mpz_t(), rounds) != 0;
  }
  return prime_in_steps(abs(n)) && passes_miller_rabin(abs(n), extra, power_mod);
}

// For a modulus 2^k m, it joins u modulo m and v modulo 2^k as u + m ((v - u) / m mod 2^k).
mpz_class power_in_steps(const mpz_class& base, const mpz_class& exponent,
                         const mpz_class& modulus) {
  const mp_bitcnt_t k = mpz_scan1(modulus.get_mpz_t(), 0);
  const mpz_class m = modulus >> k;
  if (k == 0) {
    const Montgomery times(m);
    return times.reduce(slide(times.enter(1), times.enter(base), exponent, times));
  }
  const mpz_class u = m == 1 ? mpz_class(0) : power_mod(base, exponent, m);
  const mpz_class v = power_modulo_twos(base, exponent, k);
  return u + m * low((v - u) * power_mod(m, -1, mpz_class(1) << k), k);
}

bool prime_in_steps(const mpz_class& n) {
  mpz_class small_primes;
  mpz_primorial_ui(small_primes.get_mpz_t(), bits_of(n));
  return gcd(small_primes, n) == 1 && passes_strong_test(n, 2, power_mod) && passes_lucas_test(n);
}

bool passes_miller_rabin(const mpz_class& n, long rounds, PowerFunction power) {
  gmp_randclass random(gmp_randinit_lc_2exp_size, 64);
  for (long round = 0; round < rounds; ++round) {
    checkpoint();
    if (!passes_strong_test(n, 2 + random.get_z_range(n - 3), power)) return false;
  }
  return true;
}

}  // namespace pmns::detail
