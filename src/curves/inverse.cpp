// Bernstein and Yang, "Fast constant-time gcd computation and modular inversion". From f = p and
// g = x, division steps reach g = 0 and f = 1 or -1, and keep f = d x and g = e x modulo p.
#include "curves/inverse.hpp"

#include <array>

#include "support/integers.hpp"
#include "support/remainder.hpp"

namespace pmns::detail::curves {
namespace {

// The steps of a batch, and so the bits of a digit.
constexpr int kBits = 62;
constexpr std::int64_t kMask = (std::int64_t{1} << kBits) - 1;

// A batch adds at most p/2 to d and e, and 768 bits take 36 batches. So both stay below 32p.
constexpr int kGrowthBits = 5;

// Only the top digit has a sign.
using Number = std::array<std::int64_t, 13>;

// 2^62 times the new f is u f + v g, and 2^62 times the new g is q f + r g.
struct Transition {
  std::int64_t u, v, q, r;
};

// A step halves g. If g is odd it first adds f, or if delta is positive too, takes (g, g - f).
Transition batch_of_steps(std::int64_t& delta, std::int64_t low_f, std::int64_t low_g) {
  auto f = static_cast<std::uint64_t>(low_f);
  auto g = static_cast<std::uint64_t>(low_g);
  auto negated = -static_cast<std::uint64_t>(delta);
  std::uint64_t u = 1, v = 0, q = 0, r = 1;
  for (int i = 0; i < kBits; ++i) {
    std::uint64_t positive = -(negated >> 63);
    std::uint64_t odd = -(g & 1);
    asm("" : "+r"(positive), "+r"(odd));  // or the compiler may branch on them
    g += ((f ^ positive) - positive) & odd;
    q += ((u ^ positive) - positive) & odd;
    r += ((v ^ positive) - positive) & odd;
    const std::uint64_t swap = positive & odd;
    f += g & swap;
    u = (u + (q & swap)) << 1;
    v = (v + (r & swap)) << 1;
    g >>= 1;
    negated = (negated ^ swap) - swap - 1;
  }
  const auto as_signed = [](std::uint64_t x) { return static_cast<std::int64_t>(x); };
  delta = as_signed(-negated);
  return {as_signed(u), as_signed(v), as_signed(q), as_signed(r)};
}

// (a x + b y + m p) / 2^62, which is exact.
Number combine(std::int64_t a, const Number& x, std::int64_t b, const Number& y, std::int64_t m,
               const Number& p, std::size_t size) {
  Number result{};
  Int128 sum = 0;
  for (std::size_t i = 0; i < size; ++i) {
    sum += Int128{a} * x[i] + Int128{b} * y[i] + Int128{m} * p[i];
    if (i > 0) result[i - 1] = static_cast<std::int64_t>(sum) & kMask;
    sum >>= kBits;
  }
  result[size - 1] = static_cast<std::int64_t>(sum);
  return result;
}

}  // namespace

Limbs secret_inverse(std::span<const mp_limb_t> x, const mpz_class& prime) {
  const int bits = bit_length(prime);
  const auto size = index((bits + kGrowthBits) / kBits + 1);
  const auto number_of = [&](std::span<const mp_limb_t> limbs) {
    Number number{};
    for (std::size_t i = 0; i < size; ++i) {
      number[i] = static_cast<std::int64_t>(bits_at(limbs, i * kBits, kBits));
    }
    return number;
  };
  const Number p = number_of(limbs_in_place(prime));
  const auto minus_inverse = -static_cast<std::uint64_t>(inverse_of_odd(low_words(prime)));
  Number f = p, g = number_of(x), d{}, e{1};
  std::int64_t delta = 1;
  // Their Theorem 11.2 bounds the steps.
  for (int steps = 0; steps < (49 * bits + 80) / 17; steps += kBits) {
    const Transition t = batch_of_steps(delta, f[0], g[0]);
    const auto modular = [&](std::int64_t a, std::int64_t b) {
      const auto low = static_cast<std::uint64_t>(Int128{a} * d[0] + Int128{b} * e[0]);
      const auto centred = static_cast<std::int64_t>(low * minus_inverse << 2) >> 2;
      return combine(a, d, b, e, centred, p, size);
    };
    const Number next_d = modular(t.u, t.v);
    e = modular(t.q, t.r);
    d = next_d;
    const Number next_f = combine(t.u, f, t.v, g, 0, p, size);
    g = combine(t.q, f, t.r, g, 0, p, size);
    f = next_f;
  }

  // f d + 32p is positive.
  const std::int64_t sign = f[size - 1] >> 63 | 1;
  Limbs inverse(size + 1);
  Int128 sum = 0;
  for (std::size_t i = 0; i < size; ++i) {
    sum += Int128{sign} * d[i] + (Int128{p[i]} << kGrowthBits);
    const Uint128 digit = static_cast<Uint128>(i + 1 < size ? sum & kMask : sum)
                          << (i * kBits % 64);
    inverse[i * kBits / 64] |= static_cast<mp_limb_t>(digit);
    inverse[i * kBits / 64 + 1] |= static_cast<mp_limb_t>(digit >> 64);
    sum >>= kBits;
  }
  return remainder(std::move(inverse), limbs_in_place(prime));
}

}  // namespace pmns::detail::curves
