#pragma once
#include <functional>
#include <memory>
#include <optional>
#include <set>

#include "bench/contestants/contestant.hpp"
#include "bench/row.hpp"
#include "bench/store.hpp"
#include "bench/timer.hpp"
#include "parallel/profile.hpp"
#include "parallel/tally.hpp"

namespace pmns::bench {

/// A case that is ready to be timed.
class Entrant {
 public:
  /// A case that cannot exist is an Error that says why.
  Entrant(const Case& spec, Store& store);

  /// Refers to this entrant, which must not move while it is in use.
  [[nodiscard]] Trial trial();

  /// A piece has no result to check, and no memory or phases to measure.
  [[nodiscard]] bool agrees_with_gmp() const { return contestant_->agrees_with_gmp(); }

  /// As in Row. The peak costs one more step.
  [[nodiscard]] std::optional<double> kept() const { return contestant_->kept(); }
  [[nodiscard]] std::optional<double> peak() const;
  [[nodiscard]] double setup_ns() const { return setup_ns_; }

  /// Divides `total`, the time of one multiplication, as a profiled copy of the field divides its
  /// own. Nothing but for the mul and sqr of a PMNS.
  [[nodiscard]] std::optional<Phases> phases(double total) const;

  /// Nothing for a baseline. What a call chooses for itself is known once the trial has run.
  [[nodiscard]] std::optional<Setup> setup() const;
  [[nodiscard]] bool oversubscribed() const { return oversubscribed_; }
  /// As in Row.
  [[nodiscard]] double fell_back() const;

 private:
  [[nodiscard]] bool uses_openmp() const;
  void run_observed(long steps);
  void enter_field(Store& store);
  void enter_piece(Store& store);
  void enter_rsa(Store& store);
  [[nodiscard]] std::function<Field()> field_maker(detail::Profile* profile) const;
  [[nodiscard]] std::shared_ptr<void> prepare(Contestant& contestant) const;
  [[nodiscard]] std::shared_ptr<void> prepare_piece() const;

  Case spec_;
  std::shared_ptr<const Operands> operands_;
  bool oversubscribed_;
  std::optional<Parameters> parameters_;
  std::optional<Setup> setup_;
  double setup_ns_ = 0;
  bool shares_products_ = false;
  std::set<std::string_view> arithmetics_;
  detail::Tally tally_;
  bool openmp_suffices_ = true;
  std::unique_ptr<Contestant> contestant_;
  std::function<void(long steps)> piece_;  ///< In its place
};

}  // namespace pmns::bench
