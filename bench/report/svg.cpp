#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "bench/report/chart.hpp"

namespace pmns::bench {
namespace {

constexpr double kLeft = 84, kRight = 640, kTop = 44, kBottom = 384, kChartHeight = 446;
constexpr double kLegendLeft = kRight + 22, kLegendStep = 20, kLetterWidth = 7.5;
constexpr std::string_view kDashes = R"( stroke-dasharray="6 5")";

std::string text(double x, double y, std::string_view content, std::string_view attributes) {
  std::string escaped;
  for (const char c : printable(content)) {
    escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, c);
  }
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes, escaped);
}

std::string line(double x1, double y1, double x2, double y2, std::string_view colour, double width,
                 std::string_view attributes = "") {
  return fmt::format(
      "<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" stroke=\"{}\" stroke-width=\"{}\"{}/>\n", x1, y1,
      x2, y2, colour, width, attributes);
}

std::string marker(double x, double y, const Series& series, bool hollow) {
  constexpr std::array kShapes = {"M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
                                  "M-3.5-3.5h7v7h-7z",
                                  "M0-5l4.5 8h-9z",
                                  "M0-5l5 5-5 5-5-5z",
                                  "M0 5l4.5-8h-9z",
                                  "M0-6l1.6 4.4L6 0 1.6 1.6 0 6l-1.6-4.4L-6 0l4.4-1.6z",
                                  "M-4-4l8 8m0-8l-8 8",
                                  "M-5 0h10M0-5v10"};
  return fmt::format(
      "<path transform=\"translate({:.1f} {:.1f}){}\" d=\"{}\" fill=\"{}\" stroke=\"{}\" "
      "stroke-width=\"1.4\"/>\n",
      x, y, series.width > 4 ? " scale(1.6)" : "", kShapes[series.marker % kShapes.size()],
      hollow ? "white" : series.colour, series.colour);
}

// Maps values to pixels logarithmically, with a margin at each end.
class Axis {
 public:
  Axis(double least, double most, double from, double to) : from_(from), to_(to) {
    const double margin = std::max(0.04 * std::log(most / least), 0.06);
    low_ = std::log(least) - margin;
    high_ = std::log(most) + margin;
  }

  [[nodiscard]] double at(double value) const {
    return from_ + (to_ - from_) * (std::log(value) - low_) / (high_ - low_);
  }

  // Round values in range, as many as fit with `gap` pixels between them.
  [[nodiscard]] std::vector<double> ticks(double gap) const {
    std::vector<double> values;
    for (const double digits : {1.0, 2.0, 5.0, 3.0, 1.5, 7.0, 4.0}) {
      for (int exponent = -6; exponent <= 6; ++exponent) {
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

 private:
  double from_, to_, low_, high_;
};

class Drawing {
 public:
  explicit Drawing(const Chart& chart) : chart_(chart) {
    double least = 1, most = 1;
    for (const Series& series : chart.series) {
      for (const Point& point : series.points) {
        xs_.insert(point.x);
        least = std::min(least, point.y);
        most = std::max(most, point.y);
        projected_ |= point.projected;
        oversubscribed_ |= point.oversubscribed;
      }
    }
    x_ = Axis(*xs_.rbegin(), *xs_.begin(), kLeft, kRight);
    y_ = Axis(least, most, kBottom, kTop);
  }

  [[nodiscard]] std::string svg() const { return frame() + curves() + legend(); }

  [[nodiscard]] double height() const {
    return std::max(kChartHeight,
                    kTop + kLegendStep * static_cast<double>(chart_.series.size() + 4));
  }

 private:
  [[nodiscard]] std::string frame() const {
    constexpr std::string_view kCentred = R"(text-anchor="middle")";
    std::string svg = text(kLeft, kTop - 16, chart_.title, R"(font-size="16" font-weight="bold")");
    for (const double value : y_.ticks(22)) {
      svg += line(kLeft, y_.at(value), kRight, y_.at(value), "#E8E8E8", 1);
      svg += text(kLeft - 8, y_.at(value) + 4, fmt::format("{:g}", value), R"(text-anchor="end")");
    }
    double labelled = 1e9;
    for (const int x : xs_) {
      const std::string label = std::to_string(x);
      if (labelled - x_.at(x) < 8.5 * static_cast<double>(label.size())) continue;
      labelled = x_.at(x);
      svg += line(labelled, kTop, labelled, kBottom, "#E8E8E8", 1);
      svg += text(labelled, kBottom + 18, label, kCentred);
    }
    svg += line(kLeft, kTop, kLeft, kBottom, "#444444", 1);
    svg += line(kLeft, kBottom, kRight, kBottom, "#444444", 1);
    svg += line(kLeft, y_.at(1), kRight, y_.at(1), "black", 2);
    svg += text((kLeft + kRight) / 2, kBottom + 42, chart_.x_label, kCentred);
    return svg + text(-(kTop + kBottom) / 2, 22, chart_.y_label,
                      R"svg(text-anchor="middle" transform="rotate(-90)")svg");
  }

  [[nodiscard]] std::string curves() const {
    std::vector<Series> broad_first = chart_.series;
    std::stable_partition(broad_first.begin(), broad_first.end(),
                          [](const Series& series) { return series.width > 4; });
    std::string svg;
    for (const Series& series : broad_first) {
      std::string markers;
      const Point* before = nullptr;
      for (const Point& point : series.points) {
        const double x = x_.at(point.x), y = y_.at(point.y);
        if (!point.projected) markers += marker(x, y, series, point.oversubscribed);
        if (point.oversubscribed) continue;
        if (before != nullptr) {
          svg += line(x_.at(before->x), y_.at(before->y), x, y, series.colour, series.width,
                      point.projected || before->projected ? kDashes : "");
        }
        before = &point;
      }
      svg += markers;
    }
    return svg;
  }

  // In the order in which the lines end, top to bottom.
  [[nodiscard]] std::string legend() const {
    std::vector<Series> ranked = chart_.series;
    std::stable_sort(ranked.begin(), ranked.end(), [](const Series& a, const Series& b) {
      return a.points.back().y > b.points.back().y;
    });
    std::string svg;
    double y = kTop + 6 - kLegendStep;
    const auto entry = [&](std::string_view name, std::string_view colour, double width,
                           std::string_view attributes = "") {
      y += kLegendStep;
      svg += line(kLegendLeft, y, kLegendLeft + 28, y, colour, width, attributes);
      svg += text(kLegendLeft + 36, y + 4, name, "");
    };
    for (const Series& series : ranked) {
      entry(series.legend(), series.colour, series.width);
      svg += marker(kLegendLeft + 14, y, series, false);
    }
    entry(chart_.unity, "black", 2);
    if (projected_) entry("projection", "#555555", 2.2, kDashes);
    if (oversubscribed_) {
      entry("oversubscribed", "none", 0);
      svg += marker(kLegendLeft + 14, y, {"", "#555555", 0, 1}, true);
    }
    return svg;
  }

  const Chart& chart_;
  std::set<int, std::greater<>> xs_;
  Axis x_{1, 1, 0, 1}, y_{1, 1, 0, 1};
  bool projected_ = false, oversubscribed_ = false;
};

}  // namespace

std::string Series::legend() const {
  return fmt::format("{} ({}{}{})", name, kind, arithmetics.empty() ? "" : ": ",
                     fmt::join(arithmetics, ", "));
}

std::string to_svg(const std::vector<Chart>& charts, const std::string& caption) {
  std::string body;
  double height = 0;
  std::size_t longest_name = 14;
  for (const Chart& chart : charts) {
    const Drawing drawing(chart);
    body += fmt::format("<g transform=\"translate(0 {})\">\n{}</g>\n", height, drawing.svg());
    height += drawing.height();
    for (const Series& series : chart.series) {
      longest_name = std::max(longest_name, series.legend().size());
    }
  }
  body += text(kLeft, height + 12, caption, R"(font-size="11" fill="#555555")");
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:.0f}\" height=\"{1}\" "
      "viewBox=\"0 0 {0:.0f} {1}\" font-family=\"sans-serif\" font-size=\"13\">\n"
      "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{2}</svg>\n",
      kLegendLeft + 46 + kLetterWidth * static_cast<double>(longest_name), height + 24, body);
}

}  // namespace pmns::bench
