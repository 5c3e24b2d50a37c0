// Tables for \input in any LaTeX document. They need no package.
#include <fmt/ranges.h>

#include <map>

#include "bench/report/report.hpp"
#include "support/text.hpp"

namespace pmns::bench {
namespace {

// A float cannot break across pages, and LaTeX holds only so many that wait for one.
constexpr std::size_t kRowsInFloat = 44, kWaitingFloats = 16;

// An engine may lack any character past ASCII, and would stop. So those are written as [U+00E9].
std::string latex_escaped(std::string_view raw) {
  static const std::map<char, std::string_view> kCommands = {{'\\', "\\textbackslash{}"},
                                                             {'^', "\\textasciicircum{}"},
                                                             {'~', "$\\sim$"},
                                                             {'<', "\\textless{}"},
                                                             {'>', "\\textgreater{}"},
                                                             {'|', "\\textbar{}"},
                                                             {'"', "\\texttt{\\char34}"},
                                                             {'`', "\\textasciigrave{}"},
                                                             {'[', "{[}"},
                                                             {'*', "{*}"}};
  const std::u32string text = std::filesystem::path(printable(raw)).u32string();
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto c = static_cast<char>(text[i]);
    if (text[i] >= 0x80) {
      escaped += fmt::format("{{[}}U+{:04X}]", static_cast<unsigned>(text[i]));
    } else if (const auto command = kCommands.find(c); command != kCommands.end()) {
      escaped += command->second;
    } else {
      if (std::string_view("{}$&#_%").find(c) != std::string_view::npos) escaped += '\\';
      // A font joins -- into a dash, and '' or ,, into a quotation mark.
      if (i > 0 && text[i - 1] == text[i] && (c == '-' || c == '\'' || c == ',')) escaped += "{}";
      escaped += c;
    }
  }
  return escaped;
}

// A note gets a row of its own, which keeps the table within the width of a page.
std::string latex_row(const Table::Line& line, std::size_t columns) {
  std::vector<std::string> cells(columns);
  std::transform(line.cells.begin(), line.cells.end(), cells.begin(), latex_escaped);
  std::string row = fmt::format("{} \\\\\n", fmt::join(cells, " & "));
  if (line.note.empty()) return row;
  return row +
         fmt::format("\\multicolumn{{{}}}{{p{{0.7\\linewidth}}}}{{\\quad\\emph{{{}}}}} \\\\\n",
                     columns, latex_escaped(line.note));
}

// Each float gets a label of its own from its title, and `labels` has those that are taken.
std::vector<std::string> latex_floats(Table table, std::map<std::string, int>& labels) {
  std::erase_if(table.lines, [](const Table::Line& line) { return line.repeats; });
  const std::string name = "tab:" + slug(table.title.substr(0, table.title.find(':')));
  const std::size_t columns = table.headings.size();
  std::string alignment;
  Table::Line header;
  for (std::size_t i = 0; i < columns; ++i) {
    alignment += table.holds_words(i) ? 'l' : 'r';
    header.cells.push_back(table.name_of(i));
  }
  // LaTeX puts a "Table 1:" of its own before the caption.
  const std::string caption =
      (table.title.starts_with("Table ") ? "Rerun of " : "") + latex_escaped(table.title);
  std::vector<std::string> floats;
  for (auto line = table.lines.begin(); line != table.lines.end();) {
    std::string body;
    for (std::size_t rows = 0; rows < kRowsInFloat && line != table.lines.end(); ++line) {
      body += latex_row(*line, columns);
      rows += line->note.empty() ? 1 : 2 + line->note.size() / 50;
    }
    std::string notes;
    if (line == table.lines.end()) {
      for (const std::string& text : table.paragraphs) {
        notes += "\\par\\smallskip\n" + latex_escaped(text) + "\n";
      }
    }
    const int count = ++labels[name];
    floats.push_back(
        fmt::format("\\begin{{table}}[htbp]\n\\centering\n\\caption{{{}{}}}\n\\label{{{}{}}}\n"
                    "\\smallskip\\footnotesize\\setlength{{\\tabcolsep}}{{4pt}}\n"
                    "\\begin{{tabular}}{{{}}}\n\\hline\n{}\\hline\n{}\\hline\n\\end{{tabular}}\n{}"
                    "\\end{{table}}\n",
                    caption, floats.empty() ? "" : " (continued)", name,
                    count > 1 ? fmt::format(":{}", count) : "", alignment,
                    latex_row(header, columns), body, notes));
  }
  return floats;
}

// Not verbatim, because no text can close this early.
std::string latex_code(const std::vector<std::string>& code) {
  std::string text = "\\begin{flushleft}\\ttfamily\\footnotesize\n";
  for (const std::string& line : code) {
    for (const char c : latex_escaped(line)) {
      text += c == '\'' ? "\\textquotesingle{}" : std::string(1, c);
    }
    text += "\\par\n";
  }
  return text + "\\end{flushleft}\n";
}

}  // namespace

std::string slug(std::string_view text) {
  std::string name;
  for (const char c : detail::lower_case(text)) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
    if (plain || (!name.empty() && name.back() != '-')) name += plain ? c : '-';
  }
  return name.substr(0, name.find_last_not_of('-') + 1);
}

std::string to_latex(const std::vector<Table>& tables) {
  std::vector<std::string> blocks;
  std::size_t floats = 0;
  std::map<std::string, int> labels;
  for (const Table& table : tables) {
    for (const std::string& block : latex_floats(table, labels)) {
      blocks.push_back(block + (++floats % kWaitingFloats == 0 ? "\\clearpage\n" : ""));
    }
    if (table.lines.empty()) {
      if (!table.title.empty()) {
        blocks.push_back(fmt::format("\\noindent\\textbf{{{}}}\n", latex_escaped(table.title)));
      }
      for (const std::string& text : table.paragraphs) {
        blocks.push_back("\\noindent " + latex_escaped(text) + "\n");
      }
    }
    if (!table.code.empty()) blocks.push_back(latex_code(table.code));
  }
  return fmt::format("{}", fmt::join(blocks, "\n"));
}

}  // namespace pmns::bench
