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

// What the Jacobi symbol needs of the steps. See "Inverses and the Jacobi symbol" in
// docs/internals/integer.md.
struct Signs {
  std::uint64_t flips = 0;  // in bit 1
  std::uint64_t turns = 0;
};

// A step halves g. If g is odd it first adds f, or if delta is positive too, takes (g, g - f).
// delta starts at 1/2, and `zeta` is -delta - 1/2.
template <bool WithSigns>
[[gnu::always_inline]] inline Transition batch_of_steps(std::uint64_t& zeta, SignedDigits all_f,
                                                        SignedDigits all_g, Signs* signs) {
  const auto low_word = [](SignedDigits x) {
    return static_cast<std::uint64_t>(x[0] + (x.size() > 1 ? Int128{x[1]} << kStepBits : 0));
  };
  std::uint64_t f = low_word(all_f), g = low_word(all_g);
  std::uint64_t u = 1, v = 0, q = 0, r = 1;
  for (int i = 0; i < kStepBits; ++i) {
    const Mask positive = mask_of(zeta >> 63);
    const Mask odd = mask_of(g & 1);
    const std::uint64_t old_v = v, exchanged = g & ~f;
    g += ((f ^ positive) - positive) & odd;
    q += ((u ^ positive) - positive) & odd;
    r += ((v ^ positive) - positive) & odd;
    const Mask swap = positive & odd;
    f += g & swap;
    u = (u + (q & swap)) << 1;
    v = (v + (r & swap)) << 1;
    g >>= 1;
    zeta = (zeta ^ swap) - 1;
    if constexpr (WithSigns) {
      signs->flips ^= (swap & exchanged) ^ f ^ f >> 1;
      signs->turns += (old_v ^ v) >> 63;
    }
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
  const auto add_column = [&](std::size_t i) {
    first += Int128{t.u} * x[i] + Int128{t.v} * y[i] + (WithModulus ? Int128{j} * n[i] : 0);
    second += Int128{t.q} * x[i] + Int128{t.r} * y[i] + (WithModulus ? Int128{k} * n[i] : 0);
  };
  add_column(0);
  for (std::size_t i = 1; i < x.size(); ++i) {
    first >>= kStepBits;
    second >>= kStepBits;
    add_column(i);
    x[i - 1] = static_cast<std::int64_t>(first) & kStepMask;
    y[i - 1] = static_cast<std::int64_t>(second) & kStepMask;
  }
  first >>= kStepBits;
  second >>= kStepBits;
  x.back() = static_cast<std::int64_t>(first);
  y.back() = static_cast<std::int64_t>(second);
}

// sign * x in two's complement.
Limbs joined(SignedDigits x, std::int64_t sign, std::size_t limbs) {
  DigitJoiner joiner(limbs, kStepBits);
  for (const std::int64_t digit : x) joiner.push(sign * digit);
  return std::move(joiner).finish();
}

void cut(SignedDigits digits, LimbSpan x) {
  for (std::size_t i = 0; i < digits.size(); ++i)
    digits[i] = static_cast<std::int64_t>(bits_at(x, i * kStepBits, kStepBits));
}

// Bernstein, Harrison, Maxwell, Wuille and Yang have proved this bound on the steps.
std::size_t batches_for(std::size_t bits) {
  return divide_up(9437 * bits + 1, 4096 * index(kStepBits));
}

// n is odd, and has at most `bits` bits.
Inverse invert_modulo_odd(LimbSpan x, LimbSpan modulus, std::size_t bits) {
  const std::size_t size = bits / kStepBits + 1;
  WipedVector<std::int64_t> room(5 * size);
  const auto number = [&](std::size_t i) { return std::span(room).subspan(i * size, size); };
  const SignedDigits n = number(0), f = number(1), g = number(2), d = number(3), e = number(4);
  cut(n, modulus);
  cut(f, modulus);
  cut(g, x);
  e[0] = 1;
  const auto inverse_of_n = static_cast<std::uint64_t>(inverse_of_odd(modulus[0]));

  std::uint64_t zeta = ~std::uint64_t{0};
  for (std::size_t left = batches_for(bits); left > 0; --left) {
    checkpoint();
    const Transition t = batch_of_steps<false>(zeta, f, g, nullptr);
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

// As mpz_invert, with fewer copies. A spare limb on top of x lets it be zero.
Inverse invert_by_gmp(LimbSpan x, LimbSpan n) {
  const auto size = std::ssize(n);
  Limbs room(4 * n.size() + 4), inverse(n.size() + 1);
  mp_limb_t *u = room.data(), *v = u + size + 2, *gcd = v + size + 1;
  std::ranges::copy(x.first(std::min(x.size(), n.size())), u);
  std::ranges::copy(n, v);
  mp_size_t length = 0;
  const bool exists =
      mpn_gcdext(gcd, inverse.data(), &length, u, size + 1, v, size) == 1 && *gcd == 1;
  inverse.resize(index(static_cast<int>(std::abs(length))));
  inverse.resize(n.size());
  if (length < 0) mpn_sub_n(inverse.data(), n.data(), inverse.data(), size);
  return {std::move(inverse), exists ? ~Mask{0} : 0};
}

}  // namespace

// For an even n, x has an inverse only if f = x + n is odd. With y = -1 / n modulo f, the inverse
// is then (1 + n y) / f.
Inverse invert_modulo(LimbSpan x, LimbSpan n, Timing timing) {
  if (timing == Timing::variable) return invert_by_gmp(x, n);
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

int jacobi_symbol(LimbSpan x, LimbSpan n) {
  const std::size_t bits = index(bit_length(n)), size = bits / kStepBits + 1;
  WipedVector<std::int64_t> room(2 * size);
  const SignedDigits f = std::span(room).first(size), g = std::span(room).last(size);
  cut(f, n);
  cut(g, x);
  Signs signs;
  std::uint64_t zeta = ~std::uint64_t{0};
  for (std::size_t left = batches_for(bits); left > 0; --left) {
    checkpoint();
    apply<false>(batch_of_steps<true>(zeta, f, g, &signs), f, g, 0, 0, {});
    signs.turns += (signs.turns ^ static_cast<std::uint64_t>(f.back() >> 63)) & 1;
  }
  const Mask coprime = equal_mask(joined(f, f.back() >> 63 | 1, n.size() + 1), Limbs{1});
  return static_cast<int>((1 - ((signs.flips ^ (signs.turns + 1)) & 2)) & coprime);
}

}  // namespace pmns::detail
