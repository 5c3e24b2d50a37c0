// gmpy2's powers and inverse, and batches of powers.
#include <pmns/error.hpp>
#include <pmns/powm.hpp>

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

// From [0, |modulus|) to Python's rule, by which a remainder has the sign of the modulus.
void give_sign(mpz_class& x, const mpz_class& modulus) {
  if (modulus < 0 && x != 0) x += modulus;
}

std::size_t products_of(const mpz_class& base, const mpz_class& exponent) {
  return bits_of(exponent) + bits_of(base) / 4096 + (exponent < 0 ? kInverseProducts : 0);
}

nb::int_ powmod(Index x, Index y, Index m) {
  const Integer exponent = integer(y, "the exponent");
  const Integer modulus = integer(m, "the modulus", kMaxPowmodBits);
  const Integer base = integer(x, "the base");
  Integer power =
      released(modulus, products_of(base, exponent), [&] { return powm(base, exponent, modulus); });
  give_sign(power, modulus);
  return to_python(power);
}

nb::int_ powmod_sec(Index x, Index y, Index m) {
  const Integer exponent = integer(y, "the exponent");
  const Integer modulus = integer(m, "the modulus", kMaxConstantTimeBits);
  const Integer base = integer(x, "the base");
  if (exponent <= 0) throw Error("the exponent of powmod_sec must be positive");
  if (mpz_even_p(modulus.get_mpz_t()) != 0) throw Error("the modulus of powmod_sec must be odd");
  return to_python(released(modulus, 64 + products_of(base, exponent),
                            [&] { return powm_sec(base, exponent, modulus); }));
}

nb::int_ invert(Index x, Index m) {
  const Integer modulus = integer(m, "the modulus", kMaxPowmodBits);
  const Integer value = integer(x, "the number to invert");
  try {
    return to_python(
        released(modulus, products_of(value, -1), [&] { return powm(value, -1, modulus); }));
  } catch (const Error&) {
    PyErr_SetString(PyExc_ZeroDivisionError,
                    modulus == 0
                        ? "the modulus is zero"
                        : "there is no inverse: the number shares a factor with the modulus");
    throw nb::python_error();
  }
}

std::span<const mpz_class> only(const mpz_class& x) { return {&x, 1}; }

List<nb::int_> public_powers(std::span<const mpz_class> bases, std::span<const mpz_class> exponents,
                             const mpz_class& modulus, int threads) {
  const std::size_t count = bases.size() * exponents.size();
  check_batch(count, count * (bits_of(modulus) / 8));
  Integers powers =
      released([&] { return powm_batch_vartime(bases, exponents, only(modulus), threads); });
  for (mpz_class& x : powers) give_sign(x, modulus);
  return to_python(powers);
}

List<nb::int_> powmod_base_list(Indices bases, Index y, Index m, Index thread_argument) {
  const int threads = thread_count(thread_argument);
  const Integer exponent = integer(y, "the exponent");
  const Integer modulus = nonzero_modulus(m, kMaxPowmodBits);
  return public_powers(integers(bases, "base"), only(exponent), modulus, threads);
}

List<nb::int_> powmod_exp_list(Index x, Indices exponents, Index m, Index thread_argument) {
  const int threads = thread_count(thread_argument);
  const Integer modulus = nonzero_modulus(m, kMaxPowmodBits);
  const Integer base = integer(x, "the base");
  return public_powers(only(base), integers(exponents, "exponent"), modulus, threads);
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
