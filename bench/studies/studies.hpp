// The four questions that the benchmark answers.
#pragma once

#include "bench/report/report.hpp"
#include "bench/session.hpp"

namespace pmns::bench {

inline constexpr std::array kRoadmapSizes = {1024, 1664, 2048, 4096, 8192};
inline constexpr int kPaperTables = 9;
inline constexpr int kTableOfDegrees = 2;
inline constexpr std::string_view kPaperCredit =
    "The paper's figures are from Meloni, Palma and Veron, \"PMNS for Cryptography: A Guided "
    "Tour\", on an Intel i9-11900KF.";
inline constexpr std::string_view kPaperKey =
    "x6 means six threads. red64, red128 and toeplitz are PMNS, and the rest are baselines.";

/// Every combination of these. An empty list means the default.
struct Sweep {
  std::vector<Subject> subjects{};
  std::vector<int> sizes{};  ///< More subjects, each of the sort that its operation needs
  bool random = false;       ///< Those are random odd numbers, and not primes.
  std::vector<Op> ops{};
  std::vector<std::string> methods{};    ///< Ours, and baselines too if wanted
  std::vector<std::string> baselines{};  ///< Names, "all" or "none". The reference is always run.
  std::vector<int> threads{};
  std::vector<Scheduler> schedulers{};
  std::vector<Isa> isas{};
  std::vector<std::string> splits{};  ///< Plans, "none", "default" or "all"
  bool always_partition = false;
  Recipe recipe{};
  std::vector<int> batches{};
  std::vector<int> exponent_bits{};
  bool memory = false;
  bool phases = false;
  bool project = false;
};

/// Throws the Error for an unknown method, baseline or split plan, or for an option that applies
/// to none of the operations.
void check_sweep(const Sweep& sweep);

/// The sweep's subjects, and one for each of its sizes that suits the operation.
std::vector<Subject> subjects_for(const Sweep& sweep, Op op, Store& store);

std::vector<Case> cases_of(const Sweep& sweep, Store& store);

Report run_sweep(Session& session, const Sweep& sweep);

/// Section 7 of the guided tour for these moduli, and then the last of them on each count of cores.
Report run_roadmap(Session& session, const std::vector<Subject>& subjects, bool phases,
                   bool project);

/// The tables of the guided tour with these numbers. An empty list means all. With `project`, rows
/// that need more cores than there are get projections.
Report run_paper_tables(Session& session, const std::vector<int>& numbers, bool project);

std::string paper_table_title(int number);

struct Question {
  Subject subject;
  std::string modulus_arguments;  ///< How a command line would name the modulus
  std::string factor_arguments;   ///< And its factors, after a space, for a PMNS
  Op op = Op::mul;
  Workload workload{};
  int threads = 1;
  bool try_all = false;
};

/// After how many operations a PMNS has saved the time of generating it and of its longer set-up.
/// Nothing if it is no faster, beyond the noise.
std::optional<double> break_even(const Row& pmns, double generation_seconds, const Row& integer);

/// Throws the Error for an operation that leaves no choice of method.
void check_choosable(Op op);

Report run_choose(Session& session, const Question& question);

/// A report's tables, from its results alone, so that a saved report has the same. No study fills
/// them in itself.
std::vector<Table> lay_out(const Report& report, const Machine& machine);

// The same, for one study each.
std::vector<Table> lay_out_roadmap(const Rows& rows);
std::vector<Table> lay_out_paper_tables(const Rows& rows);
std::vector<Table> lay_out_choice(const Choice& choice, const Rows& rows, int cores);

/// What section 7 of the guided tour recommends for a size.
struct Advice {
  std::string method;  ///< GMP's Montgomery where it advises against PMNS
  bool parallel;
  std::string reason;
};

Advice paper_advice(int bits);

/// 1, 2, 3, 4, 6, 8, 12, 16, 32 and so on below `most`, and then `most`.
std::vector<int> core_counts(int most);

}  // namespace pmns::bench
