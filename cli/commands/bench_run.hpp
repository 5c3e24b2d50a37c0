// `pmns bench` and `pmns choose`, from their arguments as typed.
#pragma once
#include <optional>
#include <string>
#include <vector>

namespace pmns::cli {

using Words = std::vector<std::string>;

/// The options that both commands have.
struct MeasureRequest {
  Words bits;
  std::optional<std::string> modulus;
  std::string factors;
  bool random = false;
  Words ops;
  Words exponent_bits;
  Words threads;
  std::string format = "table";
  std::optional<std::string> output;
  std::optional<std::string> saved;  ///< A report to draw again, in place of measuring
  std::optional<std::string> repetitions;
  bool no_cache = false;
};

struct BenchRequest : MeasureRequest {
  Words methods, baselines, schedulers, isas, splits, batches, tables;
  Words benchmark_flags;
  std::optional<std::string> n, plot, parameter_file;
  std::string external;
  bool always_partition = false;
  bool phases = false;
  bool memory = false;
  bool project = false;
  bool paper_tables = false;
  bool curves = false;
  Words curve_ops;
  std::optional<std::string> points;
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
