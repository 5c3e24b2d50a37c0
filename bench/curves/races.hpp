// The benchmark of pmns::curves. A race is one task, and the runners that do it.
#pragma once

#include "bench/report/report.hpp"
#include "bench/timer.hpp"

namespace pmns::bench {

struct Runner {
  std::string name;
  std::function<void(long steps)> run;
  /// Whether what it computed is right, by a calculation that is not its own.
  std::function<bool()> is_right;
  std::string field{};  ///< The arithmetic, if it is ours
  int paper_cycles = 0;
};

struct Race {
  std::string op;
  std::string subject;
  std::vector<Runner> runners{};
  bool has_reference = true;  ///< Speed-ups are over the first runner.
};

using Races = std::vector<Race>;

/// Tables 3 and 5 of "PMNS arithmetic for elliptic curve cryptography".
Races table_races();
Races scalar_races();
Races ecdsa_races();
/// Signing and verifying in each form, as MPHELL's figures have them.
Races form_races();
Races msm_races(int count, const std::vector<int>& threads);

/// The races that these names stand for: tables, mul, ecdsa, forms and msm. No name means all, and
/// an unknown one is an Error.
Races curve_races(const std::vector<std::string>& names, int points);

/// Times the runners, and adds a finish for each that the timer's filter lets through. Returns the
/// name of one whose result was wrong, or "".
std::string run_races(const Races& races, Timer& timer, std::vector<Finish>& finishes);

/// Whether a race has this `op`.
bool is_race(std::string_view op);

std::vector<Table> lay_out_races(const std::vector<Finish>& finishes);

}  // namespace pmns::bench
