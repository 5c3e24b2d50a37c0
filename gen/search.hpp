// The search for a system of one method.
#pragma once
#include <optional>

#include "gen/context.hpp"
#include "gen/roots.hpp"
#include "pmns/method.hpp"
#include "toeplitz/engine.hpp"

namespace pmns::detail {

struct Fit {
  bool holds;
  std::string violation;  ///< Otherwise, the bound that fails
};

struct Request {
  const PmnsMethod& method;
  const mpz_class& modulus;
  const std::optional<Polynomial>& external;
  Context& context;
  RootFinder& roots;
  double earlier_work = roots.work();

  [[nodiscard]] int delta() const { return context.options().delta.value_or(0); }
  [[nodiscard]] bool automatic() const { return context.options().method == Method::automatic; }

  /// Whether this search should stop looking for an E with a root. The limit is on work and not on
  /// time, so that a seed gives one result on every machine.
  [[nodiscard]] bool is_spent() const;
  /// Says that the factors leave no E with a root, and what would help.
  [[noreturn]] void refuse_factors() const;

  /// The user's gamma, or else any root of the user's E, from a factor of degree `least_degree` or
  /// more.
  [[nodiscard]] mpz_class root_of_given(double least_degree) const;

  /// A system with no lattice yet.
  [[nodiscard]] System start(const Polynomial& polynomial, const mpz_class& gamma) const;

  /// Sets rho and delta if the bounds allow any.
  [[nodiscard]] Fit fit_to_bounds(System& system) const;
};

/// Each throws NoSystem if it finds none.
System search_words(const Request& request, const WordWidth& width);
System search_spectral(const Request& request);
System search_residue(const Request& request);

}  // namespace pmns::detail
