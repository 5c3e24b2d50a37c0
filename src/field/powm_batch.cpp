#include <pmns/powm.hpp>

#include "field/batch_errors.hpp"
#include "field/lane_batch.hpp"
#include "field/state.hpp"

namespace pmns {
namespace {

const mpz_class& item(std::span<const mpz_class> values, std::size_t i) {
  return values[values.size() == 1 ? 0 : i];
}

}  // namespace

std::vector<mpz_class> powm_batch(std::span<const mpz_class> bases,
                                  std::span<const mpz_class> exponents,
                                  std::span<const mpz_class> moduli, int threads) {
  detail::checked_threads(threads);
  const std::size_t count =
      detail::broadcast_length({bases.size(), exponents.size(), moduli.size()});
  detail::check_items(count, [&](std::size_t i) {
    if (item(moduli, i) == 0) throw Error("the modulus is zero");
  });
  std::vector<mpz_class> results(count);
  const auto negative = [&](std::size_t i) { return mpz_sgn(item(exponents, i).get_mpz_t()) < 0; };
  const auto alone = [&](std::size_t i) {
    results[i] = powm_sec(item(bases, i), item(exponents, i), item(moduli, i));
  };

  // A negative power may fail, and its inverse costs more than lanes would save. Those come first.
  std::vector<std::size_t> others;
  std::vector<detail::PowerSize> sizes;
  for (std::size_t i = 0; i < count; ++i) {
    if (negative(i)) continue;
    others.push_back(i);
    sizes.push_back(detail::power_size(item(moduli, i), mpz_size(item(exponents, i).get_mpz_t())));
  }
  if (others.size() < count) {
    detail::for_each_item(count, threads, Scheduler::pthread, [&](std::size_t i) {
      if (negative(i)) alone(i);
    });
  }

  const detail::Features features = detail::usable_features();
  detail::run_powers(
      {sizes, features, detail::Kind::integer, threads}, features, threads, Scheduler::pthread,
      {.alone = [&](std::size_t k) { alone(others[k]); },
       .operands =
           [&](std::size_t k) {
             const std::size_t i = others[k];
             const auto n = detail::limbs_in_place(item(moduli, i));
             return detail::LanePower{detail::Divisor(n)(item(bases, i)),
                                      detail::limbs_in_place(item(exponents, i)), &item(moduli, i)};
           },
       .deliver = [&](std::size_t k,
                      const detail::Limbs& x) { results[others[k]] = detail::integer_of(x); }});
  return results;
}

}  // namespace pmns
