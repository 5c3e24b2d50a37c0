#include <algorithm>
#include <pmns/generate.hpp>

#include "gen/automatic.hpp"
#include "gen/flint.hpp"
#include "gen/modulus.hpp"
#include "gen/search.hpp"
#include "math/polynomial.hpp"
#include "parameters/registry.hpp"
#include "simd/features.hpp"
#include "simd/rounding.hpp"
#include "support/text.hpp"
#include "toeplitz/engine.hpp"

namespace pmns {

using detail::formatted;

namespace {

using detail::PmnsMethod;

// X^n - gamma^n, for the given n or the least at which that is small modulo the modulus.
Polynomial implied_external(const mpz_class& modulus, const mpz_class& gamma,
                            std::optional<int> given) {
  for (int n = given.value_or(detail::kMinDegree); n <= given.value_or(detail::kMaxDegree); ++n) {
    mpz_class lambda = detail::power_mod(gamma, n, modulus);
    if (2 * lambda > modulus) lambda -= modulus;
    if (detail::bit_length(lambda) > 31) continue;
    Polynomial external(detail::index(n + 1));
    external.front() = -lambda;
    external.back() = 1;
    return external;
  }
  throw Error(
      formatted("gamma is a root of no X^n - lambda with |lambda| < 2^31 and n {} {}; give E too",
                given ? "=" : "up to", given.value_or(detail::kMaxDegree)));
}

std::optional<Polynomial> checked_external(const mpz_class& modulus,
                                           const GenerateOptions& options) {
  if (options.n && (*options.n < detail::kMinDegree || *options.n > detail::kMaxDegree)) {
    throw Error(formatted("n must be from {} to {}, not {}", detail::kMinDegree, detail::kMaxDegree,
                          *options.n));
  }
  if (options.least_n && (options.n || !options.external.empty())) {
    throw Error("asking for the least n rules out giving n or E");
  }
  if (options.gamma) {
    if (options.least_n) throw Error("asking for the least n rules out giving gamma");
    if (*options.gamma <= 0 || *options.gamma >= modulus)
      throw Error("gamma must be from 1 to p - 1");
    if (options.external.empty()) return implied_external(modulus, *options.gamma, options.n);
  }
  if (options.external.empty()) return std::nullopt;
  Polynomial external = detail::parse_polynomial(options.external);
  detail::check_external(external);
  if (options.n && *options.n != detail::degree(external)) {
    throw Error(formatted("n is {}, but E has degree {}", *options.n, detail::degree(external)));
  }
  if (options.gamma && detail::evaluate(external, *options.gamma, modulus) != 0) {
    throw Error("gamma is not a root of E modulo the modulus");
  }
  return external;
}

// The method that was asked for, or all that could serve, fastest first.
std::vector<const PmnsMethod*> methods_for(int bits, const std::optional<Polynomial>& external,
                                           const GenerateOptions& options) {
  if (options.method != Method::automatic) {
    const PmnsMethod& candidate = detail::pmns_method(options.method);
    detail::check_reach(candidate, bits);
    if (external) detail::check_suits(candidate, *external);
    return {&candidate};
  }
  const Method first = detail::automatic_method(bits, detail::usable_features());
  std::vector order{first, Method::toeplitz, Method::red64, Method::toeplitz128, Method::red128};
  if (first == Method::residue || first == Method::spectral) {
    order.insert(order.begin() + 1, {Method::residue, Method::spectral});
  }
  std::vector<const PmnsMethod*> candidates;
  for (const Method method : order) {
    const PmnsMethod& candidate = detail::pmns_method(method);
    if (bits <= candidate.spec.max_bits && (!external || candidate.suits(*external)) &&
        std::ranges::find(candidates, &candidate) == candidates.end()) {
      candidates.push_back(&candidate);
    }
  }
  return candidates;
}

System search(const detail::Request& request) {
  switch (request.method.search) {
    case detail::Search::one_word:
      return search_words(request, detail::kOneWord);
    case detail::Search::two_words:
      return search_words(request, detail::kTwoWords);
    case detail::Search::spectral:
      return search_spectral(request);
    case detail::Search::residue:
      return search_residue(request);
  }
  __builtin_unreachable();
}

}  // namespace

Parameters generate(const mpz_class& modulus, const GenerateOptions& options) {
  const detail::DefaultRounding rounding;
  detail::check_modulus_range(modulus);
  detail::check_delta(options.delta.value_or(0));
  const auto external = checked_external(modulus, options);
  const auto candidates = methods_for(detail::bit_length(modulus), external, options);
  detail::check_modulus(modulus, options.factors);

  detail::free_flint_caches_at_thread_exit();
  detail::Context context(options);
  detail::RootFinder roots(options.factors.empty() ? std::vector{modulus} : options.factors,
                           context);
  // Among equal causes the later one counts, as the later methods reach further.
  std::optional<detail::NoSystem> reason;
  for (const PmnsMethod* candidate : candidates) {
    try {
      return Parameters(search({*candidate, modulus, external, context, roots}));
    } catch (const detail::NoSystem& failure) {
      if (!reason || failure.cause() >= reason->cause()) reason = failure;
    }
  }
  throw Error(reason.value().what());
}

}  // namespace pmns
