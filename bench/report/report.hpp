// What a study found, ready for any format.
#pragma once

#include "bench/row.hpp"

namespace pmns::bench {

/// Any part may be empty. A heading that starts with '<' marks a column of words, not of numbers.
struct Table {
  struct Line {
    std::vector<std::string> cells;  ///< May stop short of the last column
    std::string note{};
    bool repeats =
        false;  ///< It says nothing that another line does not, so a paper leaves it out.
  };

  [[nodiscard]] bool holds_words(std::size_t column) const {
    return headings[column].starts_with('<');
  }
  [[nodiscard]] std::string name_of(std::size_t column) const {
    return headings[column].substr(holds_words(column) ? 1 : 0);
  }

  std::string title{};
  std::vector<std::string> headings{};
  std::vector<Line> lines{};
  std::vector<std::string> paragraphs{};
  std::vector<std::string> code{};  ///< Lines to copy, which are never wrapped
};

/// The fastest PMNS for a modulus, and what it costs to have.
struct Generation {
  Row row;
  std::string auto_picks;
  double seconds = 0;
  std::optional<double> break_even;  ///< Operations after which it has paid, if it ever does
  std::string command;               ///< Generates and saves it
};

/// The answer of `pmns choose`.
struct Choice {
  Row winner;  ///< Of the library's methods
  std::optional<Row> runner_up;
  std::optional<Row> faster_baseline;
  /// The fastest method that needs no generation. Without one, the next two mean nothing.
  std::optional<Row> integer;
  std::string field_picks;
  std::optional<Generation> generation{};
  std::string paper_advice;
  std::string command;
  std::vector<std::string> cpp;
  int threads_asked = 0;  ///< The budget, which the machine's cores may have cut
};

/// One runner's result in the benchmark of the curves.
struct Finish {
  std::string op;
  std::string subject;
  std::string contestant;
  std::string field;
  Timing timing;
  std::optional<double> speedup{};
  std::optional<double> paper_ratio{};
};

enum class Study { sweep, roadmap, paper_tables, choose, curves };

inline constexpr std::array<std::string_view, 5> kStudyNames = {"sweep", "roadmap", "paper_tables",
                                                                "choose", "curves"};

struct Report {
  Rows rows{};                  ///< For JSON, CSV and plots
  std::vector<Table> tables{};  ///< For the terminal, Markdown and LaTeX. See lay_out.
  std::optional<Choice> choice{};
  Study study = Study::sweep;
  std::vector<Finish> finishes{};  ///< For the curves, in place of rows
};

struct Machine {
  std::string cpu;
  int cores = 0;
  std::string isa;
  bool ifma = false;
  std::string compiler;
  std::string build;
  std::vector<std::pair<std::string, std::string>> versions;
  std::string gmp_build{};  ///< Such as "generic" or "tuned for zen3". A report need not say.
};

Machine this_machine();

enum class Format { table, json, csv, markdown, latex };

/// An unknown name is an Error that lists the valid ones.
Format parse_format(std::string_view name);

std::string render(const Report& report, const Machine& machine, Format format);

std::string to_text(const std::vector<Table>& tables);
std::string to_markdown(const std::vector<Table>& tables);
std::string to_latex(const std::vector<Table>& tables);
std::string to_json(const Report& report, const Machine& machine);
std::string to_csv(const Report& report, const Machine& machine);

struct Picture {
  std::string name;  ///< Such as "mul-size", for a file
  std::string svg;
};

/// At least one. For each operation there is a chart against size and one against cores, where the
/// rows vary in these. Rows of the paper's tables get a chart for each table instead.
std::vector<Picture> plot(const Rows& rows, const Machine& machine, bool titles = true);

/// Lower-case letters and digits, with a hyphen for each run of anything else.
std::string slug(std::string_view text);

/// The report has no tables yet. Of each modulus it keeps only the name, length and parity.
struct Saved {
  Report report;
  Machine machine;
};

/// Anything but a whole report, or one past the limits in docs/benchmark.md, is an Error.
Saved load_report(const std::filesystem::path& file);

/// What saving and loading would give.
Saved as_saved(const Report& report, const Machine& machine);

/// Breaks a paragraph into indented lines of at most so many columns, each with its newline.
std::string wrap(std::string_view paragraph, std::size_t indent = 0, std::size_t columns = 80);

/// Replaces each control character, and what is not valid UTF-8.
std::string printable(std::string_view text);

}  // namespace pmns::bench
