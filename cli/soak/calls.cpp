#include "cli/errors.hpp"
#include "cli/soak/soak.hpp"

namespace pmns::cli {
namespace {

using detail::bit_length;
using detail::modulo;
using detail::power_mod;

// Several groups of lanes, the last of them seldom full.
constexpr int kLongestBatch = 40;

}  // namespace

mpz_class SoakCalls::base_for(const mpz_class& modulus) {
  const int kind = between(0, 15), bits = bit_length(modulus);
  const mpz_class x = kind == 0   ? mpz_class(between(0, 2))
                      : kind == 1 ? dice_.runs(bits)
                                  : dice_.bits(bits + between(0, 70));
  return between(0, 1) == 0 ? x : mpz_class(-x);
}

mpz_class SoakCalls::exponent_for(const mpz_class& base, const mpz_class& modulus, int most_bits) {
  const int bits = between(0, most_bits);
  const mpz_class e = between(0, 7) == 0 ? dice_.runs(bits) : dice_.bits(bits);
  return between(0, 7) == 0 && gcd(base, modulus) == 1 ? mpz_class(-e) : e;
}

void SoakCalls::expect(const std::string& call, const mpz_class& actual, const mpz_class& right) {
  ++counts_["call " + call];
  if (actual == right) return;
  throw CheckFailed(
      fmt::format("{} gives {}, and GMP gives {}", call, actual.get_str(), right.get_str()));
}

void SoakCalls::check_field(const Field& field) {
  check_fixed_base(field);
  check_product(field);
  check_batches(field);

  const mpz_class x = base_for(field.modulus());
  const int count = between(0, effort_);
  Element r = field.from_integer(x);
  field.sqr_repeated(r, r, count);
  expect("sqr_repeated", field.to_integer(r),
         power_mod(x, detail::power_of_two(count), field.modulus()));

  // Long enough for two threads to share.
  const mpz_class e = exponent_for(x, field.modulus(), effort_);
  field.pow(r, field.from_integer(x), e);
  expect("pow", field.to_integer(r), power_mod(x, e, field.modulus()));
}

void SoakCalls::check_fixed_base(const Field& field) {
  const mpz_class& n = field.modulus();
  const mpz_class x = base_for(n);
  const int bits = between(1, effort_ / 4 + 1);
  const std::size_t room = field.byte_length() * detail::index(between(64, 64 + effort_));
  const FixedBase base(field, x, bits, room + (1 << 14));
  for (const int most_bits : {bits, bits, 2 * bits + 64}) {
    const mpz_class e = exponent_for(x, n, most_bits), right = power_mod(x, e, n);
    Element r;
    base.pow(r, e);
    expect("FixedBase", field.to_integer(r), right);
    base.pow_vartime(r, e);
    expect("FixedBase", field.to_integer(r), right);
  }
}

// Few bases go to Straus's method, and many to buckets.
void SoakCalls::check_product(const Field& field) {
  const mpz_class& n = field.modulus();
  const int count = between(0, between(0, 1) == 0 ? 8 : effort_ / 4);
  std::vector<Element> bases;
  Integers exponents;
  mpz_class product = 1 % n;
  for (int i = 0; i < count; ++i) {
    const mpz_class x = base_for(n);
    bases.push_back(field.from_integer(x));
    product = product *
              power_mod(x, exponents.emplace_back(exponent_for(x, n, effort_ / count + 8)), n) % n;
  }
  Element r;
  field.multi_pow_vartime(r, bases, exponents);
  expect("multi_pow_vartime", field.to_integer(r), product);
}

void SoakCalls::check_batches(const Field& field) {
  const mpz_class& n = field.modulus();
  const int count = between(0, kLongestBatch);
  Integers values, exponents, units;
  std::vector<Element> xs, inverses;
  for (int i = 0; i < count; ++i) {
    const mpz_class& x = values.emplace_back(base_for(n));
    exponents.push_back(exponent_for(x, n, effort_ / count + 8));
    xs.push_back(field.from_integer(x));
    if (gcd(x, n) == 1) inverses.push_back(field.from_integer(units.emplace_back(x)));
  }
  std::vector<Element> powers(xs.size());
  field.pow_batch(powers, xs, exponents);
  field.mul_batch(xs, xs, powers);
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const mpz_class power = power_mod(values[i], exponents[i], n);
    expect("pow_batch", field.to_integer(powers[i]), power);
    expect("mul_batch", field.to_integer(xs[i]), modulo(values[i] * power, n));
  }
  field.inverse_batch(inverses, inverses);
  for (std::size_t i = 0; i < units.size(); ++i) {
    expect("inverse_batch", field.to_integer(inverses[i]), power_mod(units[i], -1, n));
  }
}

void SoakCalls::check_functions(const mpz_class& modulus) {
  // On both sides of where powm hands the work to GMP.
  for (const int most_bits : {40, effort_}) {
    const mpz_class n = between(0, 7) == 0 ? mpz_class(-modulus) : modulus;
    const mpz_class x = base_for(n), e = exponent_for(x, n, most_bits), right = power_mod(x, e, n);
    expect("powm", powm(x, e, n), right);
    expect("powm_sec", powm_sec(x, e, n), right);
  }

  // One modulus for all, or one each: of the same size, or of mixed sizes.
  const int count = between(1, kLongestBatch), bits = bit_length(modulus), mix = between(0, 2);
  Integers bases, exponents, moduli = {modulus};
  for (int i = 0; i < count; ++i) {
    if (i > 0 && mix > 0) {
      const int length = mix == 1 ? bits : between(1, bits);
      moduli.push_back(dice_.modulus(length, std::max(0, between(-7, kModulusShapes))).value);
    }
    const mpz_class& x = bases.emplace_back(base_for(moduli.back()));
    exponents.push_back(exponent_for(x, moduli.back(), effort_ / count + 8));
  }
  const Integers powers = powm_batch(bases, exponents, moduli, between(1, 3));
  for (std::size_t i = 0; i < bases.size(); ++i) {
    expect("powm_batch", powers.at(i), power_mod(bases[i], exponents[i], moduli[mix > 0 ? i : 0]));
  }
}

mpz_class SoakCalls::check_prime(int bits) {
  for (;;) {
    const mpz_class start = dice_.bits(bits) | detail::power_of_two(bits - 1);
    mpz_class prime;
    mpz_nextprime(prime.get_mpz_t(), start.get_mpz_t());
    expect("next_prime", next_prime(start, between(1, 3)), prime);
    for (const mpz_class& x : Integers{prime, prime + 2, start | 1, prime * (2 * prime - 1)}) {
      expect("is_probable_prime", is_probable_prime(x) ? 1 : 0, detail::is_prime(x) ? 1 : 0);
    }
    if (bit_length(prime) == bits) return prime;
  }
}

// The public exponent undoes the private one, at a fraction of its cost.
void SoakCalls::check_rsa(const mpz_class& p, const mpz_class& q) {
  if (p == q) return;
  const mpz_class n = p * q, order = (p - 1) * (q - 1);
  mpz_class e = 65537;
  while (gcd(e, order) != 1) e += 2;
  const RsaKey key(p, q, power_mod(e, -1, order), between(1, 3));
  Integers messages, inputs;
  for (int left = between(1, std::min(kLongestBatch, 9 + 8 * effort_ / bit_length(n))); left > 0;
       --left) {
    inputs.push_back(power_mod(messages.emplace_back(modulo(base_for(n), n)), e, n));
  }
  expect("RsaKey", key.private_operation(inputs[0]), messages[0]);
  const Integers results = key.private_operation_batch(inputs);
  for (std::size_t i = 0; i < inputs.size(); ++i) expect("RsaKey", results.at(i), messages[i]);
}

}  // namespace pmns::cli
