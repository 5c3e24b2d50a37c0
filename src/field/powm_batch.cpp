#include <pmns/powm.hpp>

#include "field/batch_errors.hpp"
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
  detail::for_each_item(count, threads, Scheduler::pthread, [&](std::size_t i) {
    results[i] = powm_sec(item(bases, i), item(exponents, i), item(moduli, i));
  });
  return results;
}

}  // namespace pmns
