// Bernstein and Yang, "Fast constant-time gcd computation and modular inversion". From f = n and
// g = x, division steps reach g = 0 and f = the gcd or its negative, and keep f = d x and g = e x
// modulo n.
#include "math/gcd.hpp"

#include "support/digits.hpp"
#include "support/watch.hpp"

namespace pmns::detail {
namespace {

// The steps of a batch, and so the bits of a digit. Only a number's top digit has a sign.
constexpr int kStepBits = 62;
constexpr std::int64_t kStepMask = (std::int64_t{1} << kStepBits) - 1;

using SignedDigits = std::span<std::int64_t>;

// 2^62 times the new f is u f + v g, and 2^62 times the new g is q f + r g.
struct Transition {
  std::int64_t u, v, q, r;
};

// A step halves g. If g is odd it first adds f, or if delta is positive too, takes (g, g - f).
// delta starts at 1/2, and `zeta` is -delta - 1/2.
Transition batch_of_steps(std::uint64_t& zeta, std::int64_t low_f, std::int64_t low_g) {
  auto f = static_cast<std::uint64_t>(low_f);
  auto g = static_cast<std::uint64_t>(low_g);
  std::uint64_t u = 1, v = 0, q = 0, r = 1;
  for (int i = 0; i < kStepBits; ++i) {
    const Mask positive = mask_of(zeta >> 63);
    const Mask odd = mask_of(g & 1);
    g += ((f ^ positive) - positive) & odd;
    q += ((u ^ positive) - positive) & odd;
    r += ((v ^ positive) - positive) & odd;
    const Mask swap = positive & odd;
    f += g & swap;
    u = (u + (q & swap)) << 1;
    v = (v + (r & swap)) << 1;
    g >>= 1;
    zeta = (zeta ^ swap) - 1;
  }
  const auto as_signed = [](std::uint64_t x) { return static_cast<std::int64_t>(x); };
  return {as_signed(u), as_signed(v), as_signed(q), as_signed(r)};
}

// (x, y) = (u x + v y + j n, q x + r y + k n) / 2^62, which is exact.
template <bool WithModulus>
void apply(const Transition& t, SignedDigits x, SignedDigits y, std::int64_t j, std::int64_t k,
           SignedDigits n) {
  Int128 first = 0;
  Int128 second = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    first += Int128{t.u} * x[i] + Int128{t.v} * y[i] + (WithModulus ? Int128{j} * n[i] : 0);
    second += Int128{t.q} * x[i] + Int128{t.r} * y[i] + (WithModulus ? Int128{k} * n[i] : 0);
    if (i > 0) {
      x[i - 1] = static_cast<std::int64_t>(first) & kStepMask;
      y[i - 1] = static_cast<std::int64_t>(second) & kStepMask;
    }
    first >>= kStepBits;
    second >>= kStepBits;
  }
  x.back() = static_cast<std::int64_t>(first);
  y.back() = static_cast<std::int64_t>(second);
}

// sign * x in two's complement.
Limbs joined(SignedDigits x, std::int64_t sign, std::size_t limbs) {
  DigitJoiner joiner(limbs, kStepBits);
  for (const std::int64_t digit : x) joiner.push(sign * digit);
  return std::move(joiner).finish();
}

// n is odd, and has at most `bits` bits.
Inverse invert_modulo_odd(LimbSpan x, LimbSpan modulus, std::size_t bits) {
  const std::size_t size = bits / kStepBits + 1;
  WipedVector<std::int64_t> room(5 * size);
  const auto number = [&](std::size_t i) { return std::span(room).subspan(i * size, size); };
  const SignedDigits n = number(0), f = number(1), g = number(2), d = number(3), e = number(4);
  for (std::size_t i = 0; i < size; ++i) {
    n[i] = f[i] = static_cast<std::int64_t>(bits_at(modulus, i * kStepBits, kStepBits));
    g[i] = static_cast<std::int64_t>(bits_at(x, i * kStepBits, kStepBits));
  }
  e[0] = 1;
  const auto inverse_of_n = static_cast<std::uint64_t>(inverse_of_odd(modulus[0]));

  // Bernstein, Harrison, Maxwell, Wuille and Yang have proved this bound on the steps.
  std::uint64_t zeta = ~std::uint64_t{0};
  for (std::size_t steps = 0; 4096 * steps < 9437 * bits + 1; steps += kStepBits) {
    checkpoint();
    const Transition t = batch_of_steps(zeta, f[0], g[0]);
    // d and e stay in (-2n, n]: each gains n if it is negative, and the division takes off less.
    const auto multiple = [&](std::int64_t a, std::int64_t b) {
      const std::int64_t lift = (a & d.back() >> 63) + (b & e.back() >> 63);
      const auto low = static_cast<std::uint64_t>(Int128{a} * d[0] + Int128{b} * e[0]);
      const std::uint64_t excess = low * inverse_of_n + static_cast<std::uint64_t>(lift);
      return lift - (static_cast<std::int64_t>(excess) & kStepMask);
    };
    apply<true>(t, d, e, multiple(t.u, t.v), multiple(t.q, t.r), n);
    apply<false>(t, f, g, 0, 0, n);
  }

  const std::int64_t sign = f.back() >> 63 | 1;
  const std::size_t limbs = modulus.size() + 1;
  const Limbs wide = slice(modulus, 0, 64 * limbs);
  Limbs value = joined(d, sign, limbs);
  mpn_sub_n(value.data(), value.data(), wide.data(), std::ssize(wide));
  for (int i = 0; i < 3; ++i) {
    mpn_cnd_add_n(value.back() >> 63, value.data(), value.data(), wide.data(), std::ssize(wide));
  }
  value.pop_back();
  return {std::move(value), equal_mask(joined(f, sign, limbs), Limbs{1})};
}

// x / y, where that is an integer below 2^(64 limbs) and y is odd, from the low limbs up.
Limbs exact_quotient(Limbs x, LimbSpan y, std::size_t limbs) {
  const auto inverse = static_cast<mp_limb_t>(inverse_of_odd(y[0]));
  x.resize(limbs);
  for (std::size_t i = 0; i < limbs; ++i) {
    const mp_limb_t q = x[i] * inverse;
    mpn_submul_1(&x[i], y.data(), static_cast<mp_size_t>(limbs - i), q);
    x[i] = q;
  }
  return x;
}

}  // namespace

// For an even n, x has an inverse only if f = x + n is odd. With y = -1 / n modulo f, the inverse
// is then (1 + n y) / f.
Inverse invert_modulo(LimbSpan x, LimbSpan n, Timing timing) {
  if (timing == Timing::variable) {
    mpz_class r = integer_of(x);
    const bool exists = mpz_invert(r.get_mpz_t(), r.get_mpz_t(), integer_of(n).get_mpz_t()) != 0;
    return {limbs_of(r, n.size()), exists ? ~Mask{0} : 0};
  }
  const std::size_t bits = index(bit_length(n));
  if (reveal(n[0] & 1)) return invert_modulo_odd(x, n, bits);
  Limbs f = slice(x, 0, 64 * n.size() + 1);
  add_to(f, n);
  const Mask odd = mask_of(f[0] & 1);
  f[0] |= 1;
  auto [y, exists] = invert_modulo_odd(n, f, bits + 1);
  negate_modulo(y, f, ~Mask{0});
  Limbs multiple = product(y, n);
  add_to(multiple, Limbs{1});
  return {exact_quotient(std::move(multiple), f, n.size()), exists & odd};
}

}  // namespace pmns::detail
