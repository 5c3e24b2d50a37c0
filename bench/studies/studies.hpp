// The four questions that the benchmark answers.
#pragma once
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "bench/report/report.hpp"
#include "bench/session.hpp"

namespace pmns::bench {

inline constexpr std::array kRoadmapSizes = {1024, 1664, 2048, 4096, 8192};
inline constexpr int kPaperTables = 9;

/// Every combination of these. An empty list means the default.
struct Sweep {
  std::vector<Subject> subjects{};
  std::vector<Op> ops{};
  std::vector<std::string> methods{};    ///< PMNS methods, and baselines too if wanted
  std::vector<std::string> baselines{};  ///< Names, "all" or "none". The reference is always run.
  std::vector<int> threads{};
  std::vector<Scheduler> schedulers{};
  std::vector<Isa> isas{};
  std::vector<std::string> splits{};  ///< Plans, "none", "default" or "all"
  bool always_partition = false;
  Recipe recipe{};
  int batch = 0;
  bool phases = false;
  bool project = false;
};

/// Throws the Error for an unknown method, baseline or split plan, or for an option that applies
/// to none of the operations.
void check_sweep(const Sweep& sweep);

std::vector<Case> cases_of(const Sweep& sweep, Store& store);

Report run_sweep(Session& session, const Sweep& sweep);

/// Section 7 of the guided tour for these moduli, and then the last of them on each count of cores.
Report run_roadmap(Session& session, const std::vector<Subject>& subjects, bool phases,
                   bool project);

/// The tables of the guided tour with these numbers. An empty list means all.
Report run_paper_tables(Session& session, const std::vector<int>& numbers);

struct Question {
  Subject subject;
  std::string modulus_arguments;  ///< How a command line would name the modulus
  Op op = Op::mul;
  int threads = 1;
  bool try_all = false;
};

Report run_choose(Session& session, const Question& question);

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
