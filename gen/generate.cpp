
#include <algorithm>
#include <pmns/generate.hpp>

#include "core/format.hpp"
#include "core/polynomial.hpp"
#include "core/verify.hpp"
#include "gen/automatic.hpp"
#include "gen/modulus.hpp"
#include "gen/search.hpp"
#include "simd/isa.hpp"
#include "simd/rounding.hpp"

namespace pmns {

using detail::formatted;

namespace {

using detail::MethodSpec;

std::optional<Polynomial> checked_external(const GenerateOptions& options) {
  if (options.n && (*options.n < detail::kMinDegree || *options.n > detail::kMaxDegree)) {
    throw Error(formatted("n must be from {} to {}, not {}", detail::kMinDegree, detail::kMaxDegree,
                          *options.n));
  }
  if (options.least_n && (options.n || !options.external.empty())) {
    throw Error("asking for the least n rules out giving n or E");
  }
  if (options.external.empty()) return std::nullopt;
  const Polynomial external = detail::parse_polynomial(options.external);
  detail::check_external(external);
  if (options.n && *options.n != detail::degree(external)) {
    throw Error(formatted("n is {}, but E has degree {}", *options.n, detail::degree(external)));
  }
  return external;
}

// The method that was asked for, or all that could serve, fastest first.
std::vector<const MethodSpec*> methods_for(int bits, const std::optional<Polynomial>& external,
                                           const GenerateOptions& options) {
  if (options.method != Method::automatic) {
    const MethodSpec& spec = detail::spec_of(options.method);
    detail::check_reach(spec, bits);
    if (external) detail::check_suits(spec, *external);
    return {&spec};
  }
  std::vector<const MethodSpec*> specs;
  for (const Method method :
       {detail::automatic_method(bits, detail::usable_isa()), Method::toeplitz, Method::red64,
        Method::toeplitz128, Method::red128}) {
    const MethodSpec& spec = detail::spec_of(method);
    if (bits <= spec.max_bits && (!external || spec.suits(*external)) &&
        std::ranges::find(specs, &spec) == specs.end()) {
      specs.push_back(&spec);
    }
  }
  return specs;
}

}  // namespace

Parameters generate(const mpz_class& modulus, const GenerateOptions& options) {
  const detail::DefaultRounding rounding;
  detail::check_modulus_range(modulus);
  detail::check_delta(options.delta.value_or(0));
  const auto external = checked_external(options);
  const auto specs = methods_for(detail::bit_length(modulus), external, options);
  detail::check_modulus(modulus, options.factors);

  detail::Context context(options);
  detail::RootFinder roots(options.factors.empty() ? std::vector{modulus} : options.factors,
                           context);
  for (auto spec = specs.begin();; ++spec) {
    const detail::Request request{**spec, modulus, external, context, roots};
    try {
      return Parameters((*spec)->word_bits != 0 ? search_words(request) : search_spectral(request));
    } catch (const detail::NoSystem& failure) {
      if (spec + 1 == specs.end()) throw Error(failure.what());
    }
  }
}

}  // namespace pmns
