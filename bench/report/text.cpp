// Tables for a terminal and for Markdown.
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "bench/report/report.hpp"

namespace pmns::bench {
namespace {

constexpr std::size_t kColumns = 80;

std::string aligned(const Table& table, const std::vector<std::size_t>& widths,
                    const Table::Line& line) {
  std::string text;
  for (std::size_t i = 0; i < line.cells.size(); ++i) {
    const std::string cell = printable(line.cells[i]);
    text += table.holds_words(i) ? fmt::format("{:<{}}  ", cell, widths[i])
                                 : fmt::format("{:>{}}  ", cell, widths[i]);
  }
  const bool note_fits = text.size() + line.note.size() <= kColumns;
  if (note_fits) text += printable(line.note);
  text.erase(text.find_last_not_of(' ') + 1);
  return text + "\n" + (note_fits ? "" : wrap(line.note, 4));
}

std::string text_grid(const Table& table) {
  Table::Line header, rule;
  std::vector<std::size_t> widths;
  widths.reserve(table.headings.size());
  for (std::size_t i = 0; i < table.headings.size(); ++i) {
    widths.push_back(header.cells.emplace_back(table.name_of(i)).size());
  }
  for (const Table::Line& line : table.lines) {
    for (std::size_t i = 0; i < line.cells.size(); ++i) {
      widths[i] = std::max(widths[i], line.cells[i].size());
    }
  }
  for (const std::size_t width : widths) rule.cells.emplace_back(width, '-');
  std::string text = aligned(table, widths, header) + aligned(table, widths, rule);
  for (const Table::Line& line : table.lines) text += aligned(table, widths, line);
  return text;
}

std::string markdown_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (std::string_view("\\`*_[]<>|&~#$").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string markdown_line(const std::vector<std::string>& cells) {
  std::string text = "|";
  for (const std::string& cell : cells) text += fmt::format(" {} |", markdown_escaped(cell));
  return text + "\n";
}

std::string markdown_grid(const Table& table) {
  const bool notes = std::any_of(table.lines.begin(), table.lines.end(),
                                 [](const Table::Line& line) { return !line.note.empty(); });
  Table head{.headings = table.headings};
  if (notes) head.headings.emplace_back("<note");
  std::vector<std::string> names, rule;
  for (std::size_t i = 0; i < head.headings.size(); ++i) {
    names.push_back(head.name_of(i));
    rule.emplace_back(head.holds_words(i) ? "---" : "---:");
  }
  std::string text = markdown_line(names) + markdown_line(rule);
  for (Table::Line line : table.lines) {
    line.cells.resize(names.size());
    if (notes) line.cells.back() = line.note;
    text += markdown_line(line.cells);
  }
  return text;
}

// Indented, because no text can close such a block early.
std::string code_block(const std::vector<std::string>& code) {
  std::string text;
  for (const std::string& line : code) text += "    " + printable(line) + "\n";
  return text;
}

}  // namespace

std::string printable(std::string_view text) {
  using Json = nlohmann::json;
  const std::string valid =
      Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
  std::u32string letters = std::filesystem::path(valid).u32string();
  for (char32_t& c : letters) {
    const bool control = c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0xfffd && c <= 0xffff);
    if (control) c = c == '\n' ? ' ' : '?';
  }
  return std::filesystem::path(letters).string();
}

std::string wrap(std::string_view paragraph, std::size_t indent, std::size_t columns) {
  std::istringstream words(printable(paragraph));
  std::string text, line;
  for (std::string word; words >> word;) {
    if (!line.empty() && line.size() + 1 + word.size() > columns) {
      text += line + "\n";
      line.clear();
    }
    line.append(line.empty() ? indent : 1, ' ') += word;
  }
  return line.empty() ? text : text + line + "\n";
}

std::string to_text(const std::vector<Table>& tables) {
  std::vector<std::string> blocks;
  for (const Table& table : tables) {
    std::string& text = blocks.emplace_back(wrap(table.title));
    if (!table.headings.empty()) text += text_grid(table);
    for (const std::string& paragraph : table.paragraphs) text += wrap(paragraph);
    text += code_block(table.code);
  }
  return fmt::format("{}", fmt::join(blocks, "\n"));
}

std::string to_markdown(const std::vector<Table>& tables) {
  std::vector<std::string> blocks;
  for (const Table& table : tables) {
    if (!table.title.empty()) blocks.push_back("### " + markdown_escaped(table.title) + "\n");
    if (!table.headings.empty()) blocks.push_back(markdown_grid(table));
    for (const std::string& text : table.paragraphs)
      blocks.push_back(markdown_escaped(text) + "\n");
    if (!table.code.empty()) blocks.push_back(code_block(table.code));
  }
  return fmt::format("{}", fmt::join(blocks, "\n"));
}

}  // namespace pmns::bench
