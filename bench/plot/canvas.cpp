#include "bench/plot/canvas.hpp"

#include <cmath>
#include <sstream>

#include "bench/report/report.hpp"

namespace pmns::bench {
namespace {

constexpr std::array<std::string_view, kShapes> kOutlines = {
    "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",  // disc
    "M-3.5-3.5h7v7h-7z",                   // square
    "M0-5l4.5 8h-9z",                      // triangle, up
    "M0-5l5 5-5 5-5-5z",                   // diamond
    "M0 5l4.5-8h-9z",                      // triangle, down
    "M0-5.5l1.3 3.7 3.9.1-3.1 2.4 1.1 3.8L0 2.2l-3.2 2.3 1.1-3.8-3.1-2.4 3.9-.1z",  // star
    "M-5 0l8-4.5v9z",                                                  // triangle, left
    "M5 0l-8-4.5v9z",                                                  // triangle, right
    "M-4-4h8l-8 8h8z",                                                 // hourglass
    "M-4-4v8l8-8v8z",                                                  // bow tie
    "M0-5.5l1.3 4.2L5.5 0 1.3 1.3 0 5.5l-1.3-4.2L-5.5 0l4.2-1.3z",     // star of four
    "M-3-4.2l3 3 3-3 1.2 1.2-3 3 3 3L3 4.2l-3-3-3 3L-4.2 3l3-3-3-3z",  // cross
    "M-1-4.5h2V-1h3.5v2H1v3.5h-2V1h-3.5v-2H-1z",                       // plus
    "M-1.7-4.5h3.4v9h-3.4z",                                           // upright bar
    "M-4.5 2.5a4.5 5 0 0 1 9 0z",                                      // dome
    "M-4.5-2.5a4.5 5 0 0 0 9 0z",                                      // bowl
    "M-4.5-4h9v2H1v6h-2v-6h-3.5z",                                     // T
    "M-4.5 4h9V2H1v-6h-2v6h-3.5z",                                     // T, upside down
    "M1.5-4.5h3l-6 9h-3z",                                             // slash
    "M-1.5-4.5h-3l6 9h3z"};                                            // backslash

}  // namespace

Axis::Axis(double least, double most, double from, double to, double margin)
    : from_(from), to_(to) {
  // A narrower range than 1 to 1.5 would magnify the noise.
  const double half =
      std::max(std::log(most / least), 0.4) / 2 / (1 - 2 * margin / std::abs(to - from));
  const double middle = std::log(least * most) / 2;
  low_ = middle - half;
  high_ = middle + half;
}

double Axis::at(double value) const {
  return from_ + (to_ - from_) * (std::log(value) - low_) / (high_ - low_);
}

std::vector<double> Axis::ticks(double gap) const {
  std::vector<double> values;
  const auto first = static_cast<int>(std::floor(low_ / std::log(10.0)));
  for (const double digits : {1.0, 2.0, 5.0, 3.0, 1.5, 7.0, 4.0, 1.2, 6.0, 8.0, 2.5, 9.0}) {
    for (int exponent = first; exponent * std::log(10.0) <= high_; ++exponent) {
      const double value = digits * std::pow(10.0, exponent);
      const auto crowds = [&](double other) { return std::abs(at(other) - at(value)) < gap; };
      if (std::log(value) >= low_ && std::log(value) <= high_ &&
          std::none_of(values.begin(), values.end(), crowds)) {
        values.push_back(value);
      }
    }
  }
  return values;
}

void Canvas::text(double x, double y, std::string_view content, std::string_view attributes) {
  if (content.empty()) return;
  std::string escaped;
  for (const char c : printable(content)) {
    escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, c);
  }
  svg += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\"{}{}>{}</text>\n", x, y,
                     attributes.empty() ? "" : " ", attributes, escaped);
}

void Canvas::line(double x1, double y1, double x2, double y2, std::string_view colour,
                  double thickness, bool dashed) {
  svg += fmt::format(
      "<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" stroke=\"{}\" stroke-width=\"{}\"{}/>\n", x1, y1,
      x2, y2, colour, thickness, dashed ? R"( stroke-dasharray="5 4")" : "");
}

void Canvas::whisker(double x1, double y1, double x2, double y2, std::string_view colour) {
  const double dx = x1 == x2 ? 3 : 0, dy = 3 - dx;
  line(x1, y1, x2, y2, colour, 1.1);
  line(x1 - dx, y1 - dy, x1 + dx, y1 + dy, colour, 1.1);
  line(x2 - dx, y2 - dy, x2 + dx, y2 + dy, colour, 1.1);
}

void Canvas::marker(double x, double y, const Style& style, Standing standing) {
  svg += fmt::format(
      "<path transform=\"translate({:.1f} {:.1f})\" d=\"{}\" fill=\"{}\" stroke=\"{}\" "
      "stroke-width=\"1.2\" stroke-linejoin=\"round\"{}/>\n",
      x, y, kOutlines.at(style.shape), standing == Standing::projected ? "white" : style.colour,
      style.colour, standing == Standing::oversubscribed ? R"( opacity="0.35")" : "");
}

void Canvas::footnote(double x, std::string_view paragraph) {
  const auto columns = static_cast<std::size_t>(std::max(width - x, 400.0) / 6.1);
  std::istringstream lines(wrap(paragraph, 0, columns));
  for (std::string one; std::getline(lines, one); height += 15) {
    text(x, height + 11, one, R"(font-size="11" fill="#444444")");
  }
}

void Canvas::place(double x, double y, const Canvas& other) {
  svg += fmt::format("<g transform=\"translate({:.0f} {:.0f})\">\n{}</g>\n", x, y, other.svg);
  width = std::max(width, x + other.width);
  height = std::max(height, y + other.height);
}

std::string Canvas::document() const {
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:.0f}\" height=\"{1:.0f}\" "
      "viewBox=\"0 0 {0:.0f} {1:.0f}\" font-family=\"Helvetica, Arial, sans-serif\" "
      "font-size=\"12\">\n"
      "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{2}</svg>\n",
      width, height + 8, svg);
}

}  // namespace pmns::bench
