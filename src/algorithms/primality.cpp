#include "algorithms/primality.hpp"

#include "math/gcd.hpp"
#include "support/watch.hpp"

namespace pmns::detail {
namespace {

constexpr std::uint64_t kLastHiddenD = 211;

// An even number d 2^s with d odd, read from the top, in a way that need not show s.
class EvenExponent {
 public:
  EvenExponent(Limbs x, Timing timing) : x_(std::move(x)), lowest_(x_.size()) {
    mpn_sub_n(lowest_.data(), lowest_.data(), x_.data(), std::ssize(x_));
    for (std::size_t i = 0; i < x_.size(); ++i) lowest_[i] &= x_[i];
    while (!reveal(x_[tail_ / 64])) tail_ += 64;
    tail_ = timing == Timing::constant ? tail_ + 63 : mpn_scan1(x_.data(), 0);
  }

  [[nodiscard]] Mask bit(std::size_t i) const { return mask_of(bits_at(x_, i, 1)); }
  /// False only if i is above s.
  [[nodiscard]] bool in_tail(std::size_t i) const { return i <= tail_; }
  [[nodiscard]] Mask is_s(std::size_t i) const { return mask_of(bits_at(lowest_, i, 1)); }

 private:
  Limbs x_;
  Limbs lowest_;  // 2^s
  std::size_t tail_ = 0;
};

Mask is_square_modulo(std::uint64_t r, std::uint64_t prime) {
  Mask found = 0;
  for (std::uint64_t i = 1, square = 1; 2 * i < prime; square += 2 * i++ + 1) {
    if (square >= prime) square -= prime;
    found |= zero_mask(square ^ r);
  }
  return found;
}

// The magnitude of Selfridge's D, or nothing if the search shows that n is composite. As each D is
// 1 modulo 4, (D / n) = (n / |D|). So the first to give -1 is a prime, or 15 in place of 3.
std::optional<std::uint64_t> selfridge_d(LimbSpan n, Timing timing) {
  std::uint64_t found = 0;
  Mask has_factor = 0;
  for (std::uint64_t d = 5; (timing == Timing::constant && d <= kLastHiddenD) || !reveal(found);
       d += 2) {
    if (d == kLastHiddenD + 2 && mpn_perfect_square_p(n.data(), std::ssize(n)) != 0) return {};
    const std::uint64_t q = d == 15 ? 3 : d;
    std::uint64_t factor = 3;
    while (factor * factor <= q && q % factor != 0) factor += 2;
    if (factor * factor <= q) continue;
    const std::uint64_t r = SmallDivisor(q)(folded(n, q));
    has_factor |= zero_mask(found) & zero_mask(r) & ~equal_mask(n, {&q, 1});
    found |= d & zero_mask(found) & ~zero_mask(r) & ~is_square_modulo(r, q);
  }
  return reveal(has_factor) ? std::nullopt : std::optional(found);
}

}  // namespace

// With n - 1 = d 2^s and d odd: 2^d = 1, or 2^(d 2^r) = -1 for some r < s.
bool is_strong_probable_prime(const Backend& backend, Timing timing) {
  Limbs minus_one = backend.divisor().limbs();
  minus_one[0] ^= 1;
  const EvenExponent exponent(minus_one, timing);
  const Limbs one{1};
  Buffer x = backend.element(one);
  Buffer twice = x;
  Mask reached = 0;
  Mask passed = 0;
  for (std::size_t i = index(backend.divisor().bits()); --i > 0;) {
    checkpoint();
    backend.sqr(x.data(), x.data());
    if (timing == Timing::constant || exponent.bit(i) != 0) {
      backend.add(twice.data(), x.data(), x.data(), false, 2);
      backend.copy_if(exponent.bit(i), x.data(), twice.data());
    }
    if (!exponent.in_tail(i)) continue;
    const Limbs value = backend.to_limbs(x.data());
    reached |= exponent.is_s(i);
    passed |=
        (reached & equal_mask(value, minus_one)) | (exponent.is_s(i) & equal_mask(value, one));
  }
  return reveal(passed);
}

void lucas_step(const Backend& backend, Mask swap, Buffer& low, Buffer& high, const Buffer& first,
                const Buffer& two) {
  backend.swap_if(swap, low.data(), high.data());
  backend.mul(high.data(), low.data(), high.data());
  backend.sqr(low.data(), low.data());
  backend.add(high.data(), high.data(), first.data(), true, 2);
  backend.add(low.data(), low.data(), two.data(), true, 2);
}

// With n + 1 = d 2^s and d odd: U_d = 0, or V_(d 2^r) = 0 for some r < s.
//
// Let t be the ratio of the roots of X^2 - X + Q. As D and Q are units, U_k = 0 says that t^k = 1,
// and V_k = 0 that t^k = -1. The sequence W_k = t^k + t^-k has W_1 = 1 / Q - 2, and needs no powers
// of Q: W_2k = W_k^2 - 2 and W_(2k+1) = W_k W_(k+1) - W_1. In its terms, t^d = +-1 exactly when
// (W_d, W_(d+1)) = +-(2, W_1), and t^2k = -1 exactly when W_k = 0.
bool is_strong_lucas_probable_prime(const Backend& backend, Timing timing) {
  const LimbSpan n = backend.divisor().limbs();
  const std::optional<std::uint64_t> d = selfridge_d(n, timing);
  if (!d) return false;
  auto [inverse, exists] = invert_modulo(backend.divisor()(Limbs{(*d + 1) / 4}), n, timing);
  if (!reveal(exists)) return false;
  negate_modulo(inverse, n, zero_mask(*d & 2));  // Q is negative if D is positive.
  const Buffer two = backend.element(Limbs{2});
  Buffer first = backend.element(inverse);
  backend.combine(first.data(), first.data(), two.data(), true);
  backend.reduce(first.data(), first.data());

  Limbs order = slice(n, 0, 64 * n.size() + 1);
  add_to(order, Limbs{1});
  const EvenExponent exponent(std::move(order), timing);
  Buffer low = two, high = first, low_at_s = two, high_at_s = two;
  Mask reached = 0;
  Mask passed = 0;
  for (std::size_t i = index(backend.divisor().bits()); i > 0; --i) {
    checkpoint();
    lucas_step(backend, exponent.bit(i) ^ exponent.bit(i + 1), low, high, first, two);
    if (!exponent.in_tail(i)) continue;
    // The two are swapped after a set bit, and bit s is the last of those.
    backend.copy_if(exponent.is_s(i), low_at_s.data(), high.data());
    backend.copy_if(exponent.is_s(i), high_at_s.data(), low.data());
    if (i == 1) continue;
    Buffer current = low;
    backend.copy_if(exponent.is_s(i), current.data(), high.data());
    reached |= exponent.is_s(i);
    passed |= reached & zero_mask(backend.to_limbs(current.data()));
  }
  for (const bool subtract : {false, true}) {
    backend.combine(low.data(), low_at_s.data(), two.data(), subtract);
    backend.combine(high.data(), high_at_s.data(), first.data(), subtract);
    passed |= zero_mask(backend.to_limbs(low.data())) & zero_mask(backend.to_limbs(high.data()));
  }
  return reveal(passed);
}

}  // namespace pmns::detail
