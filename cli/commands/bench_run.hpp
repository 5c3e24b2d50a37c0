// `pmns bench` and `pmns choose`.
#pragma once
#include "bench/studies/studies.hpp"

namespace pmns::cli {

using Words = std::vector<std::string>;

/// The options that both commands have.
struct MeasureRequest {
  bench::Sweep sweep;  ///< But for what is still in words, here and below
  Words ops;
  std::optional<std::string> modulus;
  std::string factors;
  std::string format = "table";
  std::optional<std::string> output;
  std::optional<std::string> saved;  ///< A report to draw again, in place of measuring
  std::optional<std::string> repetitions;
  bool no_cache = false;
  bool no_title = false;  ///< on the charts
};

struct BenchRequest : MeasureRequest {
  Words schedulers, isas, curve_ops, benchmark_flags;
  std::optional<std::string> plot, parameter_file;
  bool paper_tables = false;
  std::vector<int> tables;
  bool curves = false;
  std::optional<int> points;
  bool is_sweep = false;  ///< An option narrows or widens what the roadmap would measure.
};

struct ChooseRequest : MeasureRequest {
  bool try_all = false;
};

/// Both check every argument and output path before they generate or measure anything. A wrong
/// result from any contestant is a CheckFailed, after the report has been written.
void run_bench(const BenchRequest& request);
void run_choose(const ChooseRequest& request);

}  // namespace pmns::cli
