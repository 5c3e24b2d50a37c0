// The only user of Google Benchmark.
#pragma once

#include "bench/row.hpp"
#include "bench/store.hpp"

namespace pmns::bench {

struct Trial {
  std::string name;
  int operations = 1;  ///< In one step
  std::function<void(long steps)> run;
  /// Untimed, before each sample. What it returns is kept until the sample ends.
  std::function<std::shared_ptr<void>()> prepare;
};

class Timer {
 public:
  /// `flags` are Google Benchmark's own. One that it does not know, or an output file that cannot
  /// be written, is an Error.
  Timer(const std::vector<std::string>& flags, Progress progress);

  /// Interleaves the repetitions of all the trials. One that the flags filter out gets no timing.
  std::vector<std::optional<Timing>> run(const std::vector<Trial>& trials);

  /// Whether the flags asked Google Benchmark to write to standard output.
  [[nodiscard]] bool owns_output() const { return prints_ || lists_; }

 private:
  void take_flag(const std::string& flag);
  void initialise();

  Progress progress_;
  std::vector<std::string> flags_;
  std::optional<int> repetitions_;
  std::filesystem::path out_file_;
  bool out_as_json_ = true;
  bool prints_ = false;
  std::string format_;
  std::optional<bool> colour_;
  bool tabular_ = false;
  bool lists_ = false;
};

double interquartile_range(const std::vector<double>& values);

/// The value that a tenth of them lie below, but no less than the second least.
double first_decile(const std::vector<double>& values);

}  // namespace pmns::bench
