#include "bench/contestants/operands.hpp"

#include <algorithm>

#include "examples/ladder.hpp"
#include "support/integers.hpp"

namespace pmns::bench {
namespace {

using detail::inverse_modulo;
using detail::power_mod;

constexpr std::size_t kLargestMatrix = 256;

Integers first_powers(const mpz_class& x, std::size_t count, const mpz_class& modulus) {
  Integers powers = {x};
  while (powers.size() < count) powers.emplace_back(powers.back() * x % modulus);
  return powers;
}

mpz_class seeded_unit(const mpz_class& modulus, unsigned seed) {
  if (modulus == 1) return 0;
  mpz_class x = seeded_number(detail::bit_length(modulus) + 64, seed) % (modulus - 1) + 1;
  while (gcd(x, modulus) != 1) ++x;
  return x;
}

mpz_class private_exponent(const Subject& subject) {
  const Integers& primes = subject.factors;
  if (primes.size() != 2 || primes[0] == primes[1]) {
    throw Error("needs a modulus of two odd primes, and its factors");
  }
  const mpz_class order = (primes[0] - 1) * (primes[1] - 1);
  mpz_class e = 65537;
  while (gcd(e, order) != 1) e += 2;
  return inverse_modulo(e, order);
}

// A lap takes GMP some 20 ms, or one step: quick to check, and long beside starting again.
long lap_for(const Case& spec) {
  const auto steps_of = [&](double products, long least) {
    const double limbs = spec.subject.bits() / 64.0 + 1;
    return std::clamp(static_cast<long>(2e7 / (limbs * limbs * products)), least, 1L << 16);
  };
  const Op op = spec.op;
  if (op == Op::sqr) return steps_of(1, 2048);
  if (op == Op::sqr_repeated) return steps_of(spec.items(), 1);
  if (op == Op::dot || op == Op::ladder || is_jacobi(op))
    return steps_of(op == Op::ladder ? 12 : 16.0 * spec.items(), 2);
  if (op == Op::multi_pow || op == Op::next_prime || op == Op::fixed_batch || is_program(op))
    return 1;
  if (is_setup(op) || !(has_exponent | is_rsa)(op)) return 0;
  // With too few exponents, the entries of a table that they read would stay in the nearest cache.
  return steps_of(1.0 * spec.exponent_bits() * spec.items(), is_fixed_power(op) ? 16 : 1);
}

// Odd numbers of one length. No two lists share a seed.
Integers seeded_numbers(int count, int bits, unsigned list) {
  Integers numbers(detail::index(count));
  for (unsigned i = 0; i < numbers.size(); ++i) numbers[i] = seeded_number(bits, list << 24 | i);
  return numbers;
}

// The modulus, and then others of its length and parity.
Integers lookalikes(const Case& spec) {
  Integers numbers = seeded_numbers(spec.items(), spec.subject.bits(), 1);
  for (mpz_class& number : numbers) number -= spec.subject.odd() ? 0 : 1;
  numbers[0] = spec.subject.modulus;
  return numbers;
}

}  // namespace

mpz_class seeded_number(int bits, unsigned seed) {
  std::mt19937_64 random(seed);
  mpz_class x;
  for (int filled = 0; filled < bits; filled += 64) x = (x << 64) + random();
  const mpz_class top = detail::power_of_two(bits - 1);
  return (x % top) | top | 1;
}

CrtKey::CrtKey(const Operands& operands)
    : p(operands.factors[0]),
      q(operands.factors[1]),
      d_p(operands.exponent % (p - 1)),
      d_q(operands.exponent % (q - 1)),
      q_inverse(inverse_modulo(q, p)) {}

Operands::Operands(const Case& spec)
    : op(spec.op),
      threads(spec.threads),
      modulus(spec.subject.modulus),
      factors(spec.subject.factors),
      operand(seeded_unit(modulus, 2)),
      exponent(is_rsa(op)               ? private_exponent(spec.subject)
               : op == Op::sqr_repeated ? detail::power_of_two(spec.items())
                                        : seeded_number(spec.exponent_bits(), 3)),
      lap(lap_for(spec)) {
  const std::size_t items = detail::index(spec.items());
  if (op == Op::matrix && items > kLargestMatrix)
    refuse("a matrix has at most {} rows", kLargestMatrix);
  if (op == Op::shamir && items > kLargestMatrix)
    refuse("a secret has at most {} shares", kLargestMatrix);
  if (is_jacobi(op) && !spec.subject.odd()) throw Error("needs an odd modulus");
  const bool one_result =
      op == Op::multi_pow || op == Op::sqr_repeated || op == Op::dot || op == Op::shamir;
  const std::size_t chains = one_result         ? 1
                             : op == Op::ladder ? 4
                             : op == Op::matrix ? items * items
                                                : items;
  starts = op == Op::next_prime ? lookalikes(spec)
                                : first_powers(seeded_unit(modulus, 1), chains, modulus);
  if (op == Op::multi_pow || is_program(op))
    bases = first_powers(operand, std::max(items, chains), modulus);
  for (std::size_t i = 1; op == Op::shamir && i < items; ++i) {
    if (gcd(bases[i - 1] - 1, modulus) != 1) throw Error("needs a modulus with no small factor");
  }
  if (op == Op::powm_batch) {
    moduli = lookalikes(spec);
    for (std::size_t i = 0; i < items; ++i) starts[i] %= moduli[i];
  }
  if (op == Op::multi_pow || op == Op::powm_batch) {
    exponents = seeded_numbers(spec.items(), spec.exponent_bits(), 2);
  }
}

mpz_class Operands::exponent_from(const mpz_class& x) const {
  mpz_class e;
  mpz_fdiv_r_2exp(e.get_mpz_t(), x.get_mpz_t(), mpz_sizeinbase(exponent.get_mpz_t(), 2) - 1);
  return e ^ exponent;
}

Integers Operands::expected(long steps) const {
  if (steps == 0) return starts;
  if (lap > 0) {
    const Integers values = replayed(steps);
    return chains_are_related() ? first_powers(values[0], starts.size(), modulus) : values;
  }
  if (op == Op::add) return {(starts[0] + operand * steps) % modulus};
  if (is_conversion(op)) return {operand};
  if (op == Op::setup) return {starts[0] * operand % modulus};
  if (op == Op::fixed_setup) return {power_mod(operand, exponent, modulus)};
  if (op == Op::is_prime) return {starts[0] + steps * (gmp_calls_prime(modulus) ? 2 : 1)};
  if (is_inversion(op)) {
    if (steps % 2 == 0) return starts;
    return first_powers(inverse_modulo(starts[0], modulus), starts.size(), modulus);
  }
  const mpz_class factor = power_mod(operand, steps, modulus);
  Integers products = starts;
  for (mpz_class& x : products) x = x * factor % modulus;
  return products;
}

// Rows share their operands, so each goes on from the nearest answer that another has needed.
Integers Operands::replayed(long steps) const {
  if (replays_.empty()) replays_[0] = chains_are_related() ? Integers{starts[0]} : starts;
  auto [done, values] = std::pair<long, Integers>(*std::prev(replays_.upper_bound(steps)));
  for (; done < steps; ++done) {
    const Integers before = values;
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = is_program(op) ? program_step(before, i) : step(values[i], i);
  }
  return replays_[steps] = values;
}

// With one exponent and modulus, chain i stays the (i + 1)-th power of the first.
bool Operands::chains_are_related() const {
  return !(is_program | is_jacobi | OpSet(Op::powm_batch, Op::next_prime, Op::fixed_batch))(op);
}

mpz_class Operands::step(const mpz_class& x, std::size_t chain) const {
  if (op == Op::sqr) return x * x % modulus;
  if (op == Op::powm_batch) return power_mod(x, exponents[chain], moduli[chain]);
  if (op == Op::next_prime) return gmp_next_prime(x);
  if (is_jacobi(op))
    return (x + operand + mpz_jacobi(x.get_mpz_t(), modulus.get_mpz_t()) + 1) % modulus;
  if (is_fixed_power(op)) return power_mod(operand, exponent_from(x), modulus);
  if (op != Op::multi_pow) return power_mod(x, exponent, modulus);
  mpz_class total;
  for (std::size_t i = 0; i < exponents.size(); ++i) total += (i + 1) * exponents[i];
  return power_mod(operand, total, modulus);
}

// By the formulas, and not by the programs themselves.
mpz_class Operands::program_step(const Integers& x, std::size_t chain) const {
  const std::size_t count = bases.size();
  mpz_class r;
  if (op == Op::ladder) {
    const mpz_class xx = x[2] * x[2], zz = x[3] * x[3], xz = x[2] * x[3];
    const mpz_class root = chain == 0   ? mpz_class(xx - zz)
                           : chain == 2 ? mpz_class(x[0] * x[2] - x[1] * x[3])
                                        : x[0] * x[3] - x[1] * x[2];
    r = root * root;
    if (chain == 1) r = 4 * xz * (xx + (4 * example::kA24 + 2) * xz + zz);
    if (chain >= 2) r *= 4 * bases[3 - chain];
  } else if (op == Op::matrix) {
    const std::size_t n = rows();
    for (std::size_t k = 0; k < n; ++k) r += x[chain / n * n + k] * bases[chain % n * n + k];
  } else if (op == Op::dot) {
    for (std::size_t k = 0; k < count; ++k) r += (k == 0 ? x[0] : bases[k]) * bases[count - 1 - k];
  } else {
    for (std::size_t k = threshold(); k-- > 1;) r = (r + bases[k]) * bases.back() % modulus;
    r += 2 * x[0];
  }
  return detail::modulo(r, modulus);
}

// Up to 24 repetitions, GMP runs the Baillie-PSW test and nothing more.
bool gmp_calls_prime(const mpz_class& x) { return mpz_probab_prime_p(x.get_mpz_t(), 24) != 0; }

mpz_class gmp_next_prime(const mpz_class& x) {
  mpz_class prime;
  mpz_nextprime(prime.get_mpz_t(), x.get_mpz_t());
  return prime;
}

}  // namespace pmns::bench
