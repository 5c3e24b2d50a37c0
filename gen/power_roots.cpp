#include "gen/power_roots.hpp"

#include <algorithm>
#include <pmns/powm.hpp>
#include <span>

namespace pmns::detail {
namespace {

using Primes = std::span<const unsigned long>;

constexpr int kLargestFactored = 1000;

mpz_class product(Primes primes) {
  mpz_class x = 1;
  for (const unsigned long prime : primes) x *= prime;
  return x;
}

// Pohlig and Hellman's logarithm of h to the base g, whose order is the product of `primes`.
// Halving the list takes e log e multiplications for e primes, where one at a time takes e^2.
mpz_class logarithm(const mpz_class& g, const mpz_class& h, Primes primes, const mpz_class& p) {
  if (h == 1) return 0;
  if (primes.size() == 1) {
    unsigned long exponent = 0;
    for (mpz_class power = 1; power != h && exponent < primes[0]; power = power * g % p) ++exponent;
    return exponent;
  }
  const Primes low = primes.first(primes.size() / 2);
  const Primes high = primes.subspan(low.size());
  const mpz_class x = logarithm(powm(g, product(high), p), powm(h, product(high), p), low, p);
  const mpz_class y = logarithm(powm(g, product(low), p), h * powm(g, -x, p) % p, high, p);
  return x + y * product(low);
}

mpz_class inverse(const mpz_class& x, const mpz_class& modulus) {
  return modulus == 1 ? mpz_class(1) : powm(x, -1, modulus);
}

}  // namespace

PowerRoots::PowerRoots(mpz_class p, int k) : p_(std::move(p)), k_(k), rest_(p_ - 1) {
  for (unsigned long prime = 2; prime <= index(k); ++prime) {
    while (index(k) % prime == 0 && rest_ % prime == 0) {
      primes_.push_back(prime);
      rest_ /= prime;
      smooth_ *= prime;
    }
  }
  count_ = gcd(smooth_, mpz_class(k_));
}

const mpz_class& PowerRoots::generator(Context& context) {
  std::vector distinct = primes_;
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  if (smooth_ <= 2) generator_ = smooth_ == 2 ? p_ - 1 : mpz_class(1);
  while (generator_ == 0) {
    const mpz_class x = context.random_below(p_ - 1) + 1;
    if (k_ % 2 == 0 && mpz_jacobi(x.get_mpz_t(), p_.get_mpz_t()) == 1) continue;
    const mpz_class g = powm(x, rest_, p_);
    if (std::ranges::none_of(distinct, [&](auto q) { return powm(g, smooth_ / q, p_) == 1; })) {
      generator_ = g;
    }
  }
  return generator_;
}

// This exponentiation is most of the cost of a search for E. The candidates come in pairs of
// opposite sign, and share small factors, so it is remembered and used multiplicatively.
mpz_class PowerRoots::near_root(const mpz_class& a) {
  const mpz_class exponent = inverse(k_, rest_);
  const bool negative = 2 * a > p_;
  mpz_class left = negative ? p_ - a : a;
  mpz_class near = negative && exponent % 2 != 0 ? p_ - 1 : mpz_class(1);
  for (unsigned long divisor = 2; left != 1; ++divisor) {
    const mpz_class factor = left > kLargestFactored ? left : mpz_class(divisor);
    for (; left % factor == 0; left /= factor) {
      const auto [known, is_new] = near_roots_.try_emplace(factor);
      if (is_new) known->second = powm(factor, exponent, p_);
      near = near * known->second % p_;
    }
  }
  return near;
}

mpz_class PowerRoots::miss(const mpz_class& a) { return a * powm(near_root(a), -k_, p_) % p_; }

bool PowerRoots::may_have_root(const mpz_class& a) const {
  return k_ % 2 != 0 || mpz_jacobi(a.get_mpz_t(), p_.get_mpz_t()) != -1;
}

bool PowerRoots::has_root(const mpz_class& a) {
  if (!may_have_root(a)) return false;
  mpz_class target = modulo(a, p_);
  return target == 0 || count_ <= 2 || powm(miss(target), smooth_ / count_, p_) == 1;
}

std::optional<mpz_class> PowerRoots::root(const mpz_class& a, Context& context) {
  mpz_class target = modulo(a, p_);
  if (target == 0 || k_ == 1) return target;
  if (!has_root(target)) return std::nullopt;

  const mpz_class period = smooth_ / count_;
  const mpz_class& g = generator(context);
  const mpz_class exponent =
      logarithm(g, miss(target), primes_, p_) / count_ * inverse(k_ / count_, period);
  return near_root(target) *
         powm(g, (exponent + period * context.random_below(count_)) % smooth_, p_) % p_;
}

}  // namespace pmns::detail
