#include "support/limbs.hpp"

#include <sys/random.h>

#include <pmns/error.hpp>
#include <system_error>

namespace pmns::detail {

mpz_class integer_of(LimbSpan limbs) {
  std::size_t size = limbs.size();
  while (size > 0 && !reveal(limbs[size - 1])) --size;
  mpz_class x;
  if (size == 0) return x;
  std::copy_n(limbs.begin(), size, mpz_limbs_write(x.get_mpz_t(), static_cast<mp_size_t>(size)));
  x.get_mpz_t()->_mp_size = static_cast<int>(size);  // mpz_limbs_finish would look at them again.
  return x;
}

Limbs slice(LimbSpan x, std::size_t first, std::size_t count) {
  Limbs part((count + 63) / 64);
  for (std::size_t i = 0; i < part.size(); ++i) {
    part[i] = bits_at(x, first + 64 * i, 32) | bits_at(x, first + 64 * i + 32, 32) << 32;
  }
  return part;
}

Limbs limbs_of_power_of_two(std::size_t exponent) {
  Limbs x(exponent / 64 + 1);
  x.back() = mp_limb_t{1} << exponent % 64;
  return x;
}

Mask equal_mask(LimbSpan a, LimbSpan b) {
  if (a.size() < b.size()) std::swap(a, b);
  mp_limb_t difference = 0;
  for (std::size_t i = 0; i < a.size(); ++i) difference |= a[i] ^ (i < b.size() ? b[i] : 0);
  return zero_mask(difference);
}

Limbs product(LimbSpan a, LimbSpan b) {
  Limbs r(a.size() + b.size());
  for (std::size_t i = 0; i < b.size(); ++i) {
    r[a.size() + i] = mpn_addmul_1(&r[i], a.data(), std::ssize(a), b[i]);
  }
  return r;
}

// mpn_add stops where the carry does.
void add_to(Limbs& x, LimbSpan y) {
  mpn_add_n(x.data(), x.data(), slice(y, 0, 64 * x.size()).data(), std::ssize(x));
}

// n - x is the complement of x - n - 1, and so of x + ~n.
void negate_modulo(Limbs& x, LimbSpan n, Mask negate) {
  negate &= ~zero_mask(x);
  mp_limb_t carry = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    __extension__ const auto sum = static_cast<unsigned __int128>(x[i]) + (~n[i] & negate) + carry;
    x[i] = static_cast<mp_limb_t>(sum) ^ negate;
    carry = static_cast<mp_limb_t>(sum >> 64);
  }
}

// It gives at most 256 bytes at a time.
Limbs random_limbs(std::size_t count) {
  Limbs random(count);
  for (std::size_t i = 0; i < count; i += 32) {
    if (getentropy(&random[i], std::min<std::size_t>(count - i, 32) * sizeof(mp_limb_t)) != 0) {
      throw Error("the operating system gave no randomness: " +
                  std::generic_category().message(errno));
    }
  }
  return random;
}

}  // namespace pmns::detail
