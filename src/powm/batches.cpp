#include <pmns/fixed_base.hpp>
#include <pmns/powm.hpp>

#include "algorithms/comb.hpp"
#include "integer/methods.hpp"
#include "powm/named.hpp"
#include "powm/powm.hpp"

namespace pmns {
namespace detail {
namespace {

using Integers = std::span<const mpz_class>;

const mpz_class& item(Integers values, std::size_t i) { return values[values.size() == 1 ? 0 : i]; }

// A table costs about three powers, so it serves the longest length that four exponents reach. An
// entry costs a product, so a short list gets one for about every 16 bits of its exponents.
void raise_from_table(std::span<mpz_class> r, const mpz_class& base, Integers exponents,
                      const mpz_class& modulus, Threads threads) {
  const auto bits_of = [](const mpz_class& e) { return mpz_sizeinbase(e.get_mpz_t(), 2); };
  std::vector<std::size_t> lengths(exponents.size());
  std::ranges::transform(exponents, lengths.begin(), bits_of);
  std::ranges::nth_element(lengths, lengths.begin() + 3, std::greater());
  const std::size_t bits = std::min<std::size_t>(lengths[3], kMaxTableExponentBits);
  auto backend = named_backend(limbs_in_place(modulus), usable_features(), bits * r.size());
  if (!backend) backend = public_backend(abs(modulus));
  const std::size_t bytes =
      std::min(kDefaultTableBytes, r.size() * bits / 16 * (8 * backend->modulus_limbs() + 64));
  const Comb comb(*backend, backend->element(limbs_in_place(pmns::powm(base, 1, modulus))).data(),
                  cheapest_comb(*backend, Timing::variable, bits, bytes), threads);
  for_each_item(r.size(), threads, [&](std::size_t i) {
    r[i] = integer_of(
        backend->to_limbs(comb.power(limbs_in_place(exponents[i]), bits_of(exponents[i])).data()));
    if (exponents[i] < 0) r[i] = pmns::powm(r[i], -1, modulus);
  });
}

std::vector<mpz_class> raise_each(Integers bases, Integers exponents, Integers moduli,
                                  Threads threads, Timing timing) {
  std::vector<mpz_class> r(common_length({bases.size(), exponents.size(), moduli.size()}, true));
  const bool secret = timing == Timing::constant;
  std::vector<Power> powers(r.size());
  check_items(r.size(), [&](std::size_t i) {
    const LimbSpan n = limbs_in_place(item(moduli, i)), e = limbs_in_place(item(exponents, i));
    if (n.empty()) refuse("the modulus is zero");
    // powm is faster for a modulus of a limb or two, and for an exponent that lanes would pad.
    powers[i] = {n, e, secret || (n.size() > 2 && !e.empty() && bit_length(e) >= 48)};
    if (const auto named = named_backend(n, usable_features(), 64 * e.size() * r.size()))
      powers[i].may_use_lanes &= has_rival_in_lanes(*named);
  });
  if (!secret && bases.size() == 1 && moduli.size() == 1 && r.size() >= 4) {
    raise_from_table(r, bases[0], exponents, moduli[0], threads);
    return r;
  }

  // Every inverse comes first, so that the Error is that of the least index.
  const auto negative = [](const mpz_class& e) { return sgn(e) < 0; };
  std::vector<Wiped<mpz_class>> inverses(std::ranges::any_of(exponents, negative) ? r.size() : 0);
  const auto raise = secret ? powm_sec : pmns::powm;
  for_each_item(inverses.size(), threads, [&](std::size_t i) {
    if (negative(item(exponents, i))) raise(item(bases, i), -1, item(moduli, i)).swap(inverses[i]);
  });
  const auto base = [&](std::size_t i) -> const mpz_class& {
    return negative(item(exponents, i)) ? inverses[i] : item(bases, i);
  };

  const PowerGroups groups(powers, usable_features(), Kind::integer, threads);
  groups.for_each([&](std::size_t /*k*/, PowerGroups::Group group) {
    if (const std::size_t i = group[0]; group.size() == 1) {
      r[i] = raise(base(i), Wiped<mpz_class>(abs(item(exponents, i))), item(moduli, i));
      return;
    }
    const std::vector<Limbs> results = groups.in_lanes(group, [&](std::size_t i) {
      return negative(base(i)) ? Divisor(powers[i].modulus)(base(i))
                               : limbs_of(limbs_in_place(base(i)));
    });
    for (std::size_t lane = 0; lane < group.size(); ++lane)
      r[group[lane]] = integer_of(results[lane]);
  });
  return r;
}

}  // namespace
}  // namespace detail

std::vector<mpz_class> powm_batch(detail::Integers bases, detail::Integers exponents,
                                  detail::Integers moduli, int threads) {
  return detail::raise_each(bases, exponents, moduli, threads, detail::Timing::constant);
}

std::vector<mpz_class> powm_batch_vartime(detail::Integers bases, detail::Integers exponents,
                                          detail::Integers moduli, int threads) {
  return detail::raise_each(bases, exponents, moduli, threads, detail::Timing::variable);
}

}  // namespace pmns
