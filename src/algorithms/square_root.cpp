#include "algorithms/square_root.hpp"

#include "algorithms/inverse.hpp"
#include "algorithms/primality.hpp"
#include "algorithms/windows.hpp"
#include "math/gcd.hpp"
#include "support/watch.hpp"

namespace pmns::detail {
namespace {

bool is_no_square(const Backend& backend, const Word* a) {
  return reveal(
      static_cast<std::uint32_t>(jacobi_symbol(backend.to_limbs(a), backend.divisor().limbs())) >>
      31);
}

// Mueller's form of Cipolla's method, for p = 1 modulo 4 and a square a that is not zero. Its time
// does not grow with the power of two in p - 1. If a x^2 - 4 is no square and W_1 = a x^2 - 2, then
// W_((p-1)/4) is a root of a x^2. Exactly (p - 1) / 2 values of x will do, whatever a is, so the
// count of draws says nothing of it.
Buffer root_by_lucas(const Backend& backend, const Word* a, LimbSpan quarter, std::size_t bits) {
  const Buffer two = backend.element(Limbs{2});
  Buffer x, first = two, high = two, low = two;
  do {
    x = random_element(backend);
    backend.sqr(first.data(), x.data());
    backend.mul(first.data(), first.data(), a);
    backend.combine(first.data(), first.data(), two.data(), true);
    backend.reduce(first.data(), first.data());
    backend.combine(high.data(), first.data(), two.data(), true);
  } while (!is_no_square(backend, high.data()));
  high = first;
  for (std::size_t i = bits; i-- > 0;) {
    checkpoint();
    lucas_step(backend, mask_of(bits_at(quarter, i, 1) ^ bits_at(quarter, i + 1, 1)), low, high,
               first, two);
  }
  backend.swap_if(mask_of(quarter[0] & 1), low.data(), high.data());
  backend.mul(low.data(), low.data(), inverted(backend, x.data()).data());
  return low;
}

}  // namespace

std::optional<Buffer> square_root(const Backend& backend, const Word* a) {
  const Limbs& p = backend.divisor().limbs();
  if (!reveal(p[0] & 1)) return backend.element(backend.to_limbs(a));
  if (is_no_square(backend, a)) return std::nullopt;

  const auto bits = index(backend.divisor().bits());
  Limbs quarter = slice(p, 2, bits);
  Buffer root = backend.copy_of(a);
  if (reveal(p[0] & 2)) {
    add_to(quarter, Limbs{1});
    power(backend, root.data(), a, quarter, bits - 1);
  } else if (reveal(p[0] & 4)) {
    // Atkin's: with b = (2a)^((p - 5) / 8), the root is a b (2 a b^2 - 1).
    Buffer twice = root, b = root;
    backend.add(twice.data(), a, a, false, 2 * backend.traits().max_magnitude);
    power(backend, b.data(), twice.data(), slice(p, 3, bits), std::max<std::size_t>(bits - 3, 1));
    backend.mul(root.data(), a, b.data());
    backend.sqr(b.data(), b.data());
    backend.mul(b.data(), b.data(), twice.data());
    backend.add(b.data(), b.data(), backend.one(), true, 2);
    backend.mul(root.data(), root.data(), b.data());
  } else {
    const Mask zero = zero_mask(backend.to_limbs(a));
    backend.copy_if(zero, root.data(), backend.one());
    root = root_by_lucas(backend, root.data(), quarter, bits - 2);
    backend.copy_if(zero, root.data(), backend.zero());
  }

  Limbs x = backend.to_limbs(root.data()), other = x, difference = x;
  negate_modulo(other, p, ~Mask{0});
  mpn_cnd_swap(mpn_sub_n(difference.data(), other.data(), x.data(), std::ssize(x)), x.data(),
               other.data(), std::ssize(x));
  return backend.element(x);
}

}  // namespace pmns::detail
