#pragma once
#include <memory>
#include <optional>

#include "bench/contestants/contestant.hpp"
#include "bench/row.hpp"
#include "bench/store.hpp"
#include "bench/timer.hpp"
#include "parallel/profile.hpp"

namespace pmns::bench {

/// A case that is ready to be timed.
class Entrant {
 public:
  /// A case that cannot exist is an Error that says why.
  Entrant(const Case& spec, Store& store);

  /// Refers to this entrant, which must not move while it is in use.
  [[nodiscard]] Trial trial() const;

  [[nodiscard]] bool agrees_with_gmp() const { return contestant_->agrees_with_gmp(operands_); }

  /// Divides `total`, the time of one multiplication, as a profiled copy of the field divides its
  /// own. Nothing for a baseline, or for an operation other than mul and sqr.
  [[nodiscard]] std::optional<Phases> phases(double total) const;

  [[nodiscard]] const std::optional<Setup>& setup() const { return setup_; }
  [[nodiscard]] bool oversubscribed() const { return oversubscribed_; }

 private:
  [[nodiscard]] Field make_field(detail::Profile* profile) const;
  [[nodiscard]] std::shared_ptr<void> prepare(Contestant& contestant) const;

  Case spec_;
  Operands operands_;
  bool oversubscribed_;
  std::optional<Parameters> parameters_;
  std::optional<Setup> setup_;
  std::unique_ptr<Contestant> contestant_;
};

}  // namespace pmns::bench
