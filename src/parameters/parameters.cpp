#include "math/lattice.hpp"
#include "parameters/registry.hpp"
#include "simd/rounding.hpp"

namespace pmns {

using detail::formatted;
using detail::refuse;

Parameters::Parameters(System system) {
  detail::verify(system);
  system_.reset(new System(std::move(system)), [](System* held) {
    wipe(held->modulus);
    wipe(held->gamma);
    wipe(held->basis);
    wipe(held->m);
    delete held;
  });
}

mpz_class Parameters::phi() const { return detail::pmns_method(method()).phi(*system_); }

int Parameters::phi_bits() const {
  if (!system_->bases[0].empty()) {
    refuse("the phi of {} is a product of primes, and no power of two: use phi",
           to_string(method()));
  }
  return detail::bit_length(phi()) - 1;
}

std::string Parameters::describe() const {
  using detail::log2_of;
  const detail::DefaultRounding rounding;
  const System& s = *system_;
  const detail::PmnsMethod& rules = detail::pmns_method(s.method);
  std::string text;
  const auto line = [&](std::string_view name, const auto& value) {
    text += formatted("{:<10}{}\n", name, value);
  };
  line("method", formatted("{}{}", to_string(s.method), s.automatic ? " (chosen by auto)" : ""));
  line("modulus", formatted("{} bits, {}", detail::bit_length(s.modulus),
                            s.composite ? "composite" : "prime"));
  line("n", n());
  line("E", detail::to_string(s.external));
  line("w", detail::max_norm(detail::growth(s.external)).get_str());
  if (rules.shaped) {
    line("shape", formatted("{} digits of {} bits", s.shape.digits, s.shape.digit_bits));
  }
  if (s.bases[0].empty()) {
    line("phi", formatted("2^{}", phi_bits()));
  } else {
    line("bases", formatted("{} primes each", s.bases[0].size()));
    line("phi", formatted("2^{:.2f}, the product of the first base", log2_of(phi())));
  }
  line("1-norm",
       formatted("2^{:.2f}, of {}",
                 log2_of(detail::max_norm(detail::column_sums(detail::zeros_of(s, rules.zeros)))),
                 rules.zeros == detail::Zeros::basis ? "the basis" : "the rotations of M"));
  line("rho", formatted("2^{:.2f}", log2_of(s.rho)));
  line("delta", s.delta);
  const detail::Bounds bounds = rules.bounds(s);
  const mpz_class alpha = detail::operand_bound(s.rho, s.delta);
  line("bound", formatted("largest coefficient of a product: 2^{:.2f}, below rho",
                          log2_of(bounds.product_bound(alpha, alpha))));
  for (const detail::Margin& margin : bounds.margins(s.rho, s.delta)) {
    line("bound", formatted("{}: {:.3g}, below {:.3g}", margin.name, margin.value, margin.limit));
  }
  return text;
}

}  // namespace pmns
