// gmpy2's powers and inverse, and batches of powers.
#include <pmns/error.hpp>
#include <pmns/fixed_base.hpp>
#include <pmns/powm.hpp>

#include "field/batch_errors.hpp"
#include "field/lane_batch.hpp"
#include "python/src/integers.hpp"

namespace pmns::python {
namespace {

struct OneOrManyHint {
  static constexpr auto kName =
      IndexHint::kName + nb::detail::const_name(" | ") + IndicesHint::kName;
};
using OneOrMany = Argument<OneOrManyHint>;

// An inverse costs about as much as this many products.
constexpr std::size_t kInverseProducts = 32;

Integer nonzero_modulus(nb::handle object, std::size_t max_bits) {
  Integer modulus = integer(object, "the modulus", max_bits);
  if (modulus == 0) throw Error("the modulus is zero");
  return modulus;
}

Integer base_modulo(nb::handle object, const mpz_class& modulus) {
  Integer base = integer(object, "the base");
  shorten(base, modulus);
  return base;
}

// From [0, |modulus|) to Python's rule, by which a remainder has the sign of the modulus.
void give_sign(mpz_class& x, const mpz_class& modulus) {
  if (modulus < 0 && x != 0) x += modulus;
}

List<nb::int_> signed_list(Integers values, const mpz_class& modulus) {
  for (mpz_class& x : values) give_sign(x, modulus);
  return to_python(values);
}

std::size_t products_of(const mpz_class& base, const mpz_class& exponent) {
  return bits_of(exponent) + bits_of(base) / 4096 + (exponent < 0 ? kInverseProducts : 0);
}

nb::int_ powmod(Index x, Index y, Index m) {
  const Integer exponent = integer(y, "the exponent");
  const Integer modulus = integer(m, "the modulus", kMaxPowmodBits);
  const Integer base = base_modulo(x, modulus);
  Integer power =
      released(modulus, products_of(base, exponent), [&] { return powm(base, exponent, modulus); });
  give_sign(power, modulus);
  return to_python(power);
}

nb::int_ powmod_sec(Index x, Index y, Index m) {
  const Integer exponent = integer(y, "the exponent");
  const Integer modulus = integer(m, "the modulus", kMaxConstantTimeBits);
  const Integer base = base_modulo(x, modulus);
  if (exponent <= 0) throw Error("the exponent of powmod_sec must be positive");
  if (mpz_even_p(modulus.get_mpz_t()) != 0) throw Error("the modulus of powmod_sec must be odd");
  return to_python(released(modulus, 64 + products_of(base, exponent),
                            [&] { return powm_sec(base, exponent, modulus); }));
}

nb::int_ invert(Index x, Index m) {
  const Integer modulus = integer(m, "the modulus", kMaxPowmodBits);
  Integer value = integer(x, "the number to invert");
  shorten(value, modulus);
  const auto inverse_exists = [&] {
    return mpz_invert(value.get_mpz_t(), value.get_mpz_t(), modulus.get_mpz_t()) != 0;
  };
  if (modulus != 0 && released(modulus, products_of(value, -1), inverse_exists)) {
    return to_python(value);
  }
  PyErr_SetString(PyExc_ZeroDivisionError,
                  modulus == 0
                      ? "the modulus is zero"
                      : "there is no inverse: the number shares a factor with the modulus");
  throw nb::python_error();
}

template <class Power>
Integers each_power(std::size_t count, int threads, Power power) {
  std::vector<mpz_class> powers(count);
  detail::for_each_item(count, threads, Scheduler::pthread,
                        [&](std::size_t i) { powers[i] = power(i); });
  return powers;
}

// Outside lanes, powm is faster than a constant-time batch. So it is for a short exponent, which a
// batch pads to a limb, and for a modulus of a limb or two.
bool lanes_pay(std::size_t count, const mpz_class& exponent, const mpz_class& modulus) {
  if (bits_of(exponent) < 48 || bits_of(modulus) <= 128) return false;
  const std::vector sizes(std::min<std::size_t>(count, 8),
                          detail::power_size(modulus, mpz_size(exponent.get_mpz_t())));
  const detail::PowerGroups groups(sizes, detail::usable_features(), detail::Kind::integer, 1);
  return groups.count() < sizes.size();
}

List<nb::int_> powmod_base_list(Indices base_list, Index y, Index m, Index thread_argument) {
  const int threads = thread_count(thread_argument);
  const Integer exponent = integer(y, "the exponent");
  const Integer modulus = nonzero_modulus(m, kMaxPowmodBits);
  Integers bases = integers(base_list, "base");
  const std::size_t count = bases.size();
  check_batch(count, count * (bits_of(modulus) / 8));
  for (mpz_class& base : bases) shorten(base, modulus);
  const auto compute = [&] {
    const auto raise_each = [&](const mpz_class& to) {
      return each_power(count, threads, [&](std::size_t i) { return powm(bases[i], to, modulus); });
    };
    if (!lanes_pay(count, exponent, modulus)) return raise_each(exponent);
    if (exponent < 0) raise_each(-1).swap(bases);
    return Integers(powm_batch(bases, std::vector<mpz_class>{abs(exponent)},
                               std::vector<mpz_class>{abs(modulus)}, threads));
  };
  return signed_list(released(compute), modulus);
}

// The bits of exponent that a table should serve, or 0 for no table. A table costs about three
// powers, so it serves the longest length that four exponents reach.
std::size_t table_bits(const Integers& exponents, const mpz_class& modulus) {
  constexpr std::size_t kLeastPowers = 4;
  if (exponents.size() < kLeastPowers || bits_of(modulus) > kMaxFieldBits) return 0;
  std::vector<std::size_t> lengths(exponents.size());
  std::ranges::transform(exponents, lengths.begin(), bits_of);
  std::ranges::nth_element(lengths, lengths.begin() + kLeastPowers - 1, std::greater<>());
  return std::min<std::size_t>(lengths[kLeastPowers - 1], kMaxTableExponentBits);
}

Integers powers_of(const mpz_class& base, const Integers& exponents, const mpz_class& modulus,
                   int threads) {
  const std::size_t count = exponents.size();
  const std::size_t bits = table_bits(exponents, modulus);
  if (bits == 0) {
    return each_power(count, threads,
                      [&](std::size_t i) { return powm(base, exponents[i], modulus); });
  }
  const Field field(modulus);
  // An entry costs a product, so a short list gets one for about every 16 bits of its exponents.
  const std::size_t bytes =
      std::min(kDefaultTableBytes, count * bits / 16 * (field.byte_length() + 64));
  const FixedBase table(field, base, static_cast<std::int64_t>(bits), bytes);
  Element first;
  table.pow_vartime(first, 0);  // builds the table here, where the threads would wait for it
  return each_power(count, threads, [&](std::size_t i) {
    Element power;
    table.pow_vartime(power, abs(exponents[i]));
    if (exponents[i] < 0) field.inverse_vartime(power, power);
    return field.to_integer(power);
  });
}

List<nb::int_> powmod_exp_list(Index x, Indices exponent_list, Index m, Index thread_argument) {
  const int threads = thread_count(thread_argument);
  const Integer modulus = nonzero_modulus(m, kMaxPowmodBits);
  const Integer base = base_modulo(x, modulus);
  const Integers exponents = integers(exponent_list, "exponent");
  check_batch(exponents.size(), exponents.size() * (bits_of(modulus) / 8));
  return signed_list(released([&] { return powers_of(base, exponents, abs(modulus), threads); }),
                     modulus);
}

// NumPy's arrays have __index__ too.
Integers one_or_many(nb::handle object, std::string_view what, std::size_t max_bits) {
  if (nb::isinstance<nb::iterable>(object)) return integers(object, what, max_bits);
  Integers one;
  one.push_back(integer(object, "the " + std::string(what), max_bits));
  return one;
}

List<nb::int_> powmod_batch(OneOrMany x, OneOrMany y, OneOrMany m, Index thread_argument) {
  const int threads = thread_count(thread_argument);
  const Integers bases = one_or_many(x, "base", kMaxPowmodBits);
  const Integers exponents = one_or_many(y, "exponent", kMaxIntegerBits);
  const Integers moduli = one_or_many(m, "modulus", kMaxConstantTimeBits);
  if (moduli.size() == 1) {
    const std::size_t count = std::max(bases.size(), exponents.size());
    check_batch(count, count * (bits_of(moduli[0]) / 8));
  }
  Integers powers = released([&] { return powm_batch(bases, exponents, moduli, threads); });
  for (std::size_t i = 0; i < powers.size(); ++i) give_sign(powers[i], moduli[i % moduli.size()]);
  return to_python(powers);
}

}  // namespace

void bind_powers(nb::module_& module) {
  module.def("powmod", powmod, "x"_a, "y"_a, "m"_a,
             "Return pow(x, y, m). The time depends on the values.\n\n"
             "A zero modulus, or a negative y where x has no inverse, is a ValueError.");
  module.def("powmod_sec", powmod_sec, "x"_a, "y"_a, "m"_a,
             "Return pow(x, y, abs(m)), computed in constant time.\n\n"
             "As in gmpy2, y must be positive and m odd. powmod_batch has no such rule.");
  module.def("powmod_base_list", powmod_base_list, "bases"_a, "exponent"_a, "modulus"_a,
             "threads"_a = 1,
             "Return [powmod(x, exponent, modulus) for x in bases], several at a time.");
  module.def("powmod_exp_list", powmod_exp_list, "base"_a, "exponents"_a, "modulus"_a,
             "threads"_a = 1,
             "Return [powmod(base, y, modulus) for y in exponents], from one table.");
  module.def("powmod_batch", powmod_batch, "bases"_a, "exponents"_a, "moduli"_a, "threads"_a = 1,
             "Return pow(x, y, m) for each item, computed in constant time.\n\n"
             "The lists have equal lengths, but an integer or a list of one serves every item.");
  module.def("invert", invert, "x"_a, "m"_a,
             "Return the inverse of x modulo abs(m), or raise ZeroDivisionError.");
}

}  // namespace pmns::python
