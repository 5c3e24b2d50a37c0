// The strokes that charts are drawn with. Lengths are pixels.
#pragma once

#include "bench/row.hpp"

namespace pmns::bench {

inline constexpr std::size_t kShapes = 20;
/// A letter of the widest common sans-serif font, on average.
inline constexpr double kLetterWidth = 7;
inline constexpr std::string_view kGrid = "#E4E4E4", kInk = "#333333";
inline constexpr std::string_view kCentred = R"(text-anchor="middle")",
                                  kFlushRight = R"(text-anchor="end")";
inline constexpr std::string_view kTitle = R"(font-size="14" font-weight="bold")";

struct Style {
  std::string colour;
  std::size_t shape = 0;  ///< Below kShapes. It tells series apart in greyscale.
  double width = 2;
};

/// How a marker is filled: solid, hollow or faint.
enum class Standing { measured, projected, oversubscribed };

/// Maps positive values to pixels logarithmically, with a margin at each end.
class Axis {
 public:
  Axis(double least, double most, double from, double to, double margin);

  [[nodiscard]] double at(double value) const;

  /// Round values in range, as many as fit with `gap` between them.
  [[nodiscard]] std::vector<double> ticks(double gap) const;

 private:
  double from_, to_, low_, high_;
};

/// Part of a picture, with its origin at the top left.
struct Canvas {
  std::string svg{};
  double width = 0;
  double height = 0;

  void text(double x, double y, std::string_view content, std::string_view attributes = "");
  void line(double x1, double y1, double x2, double y2, std::string_view colour, double thickness,
            bool dashed = false);
  /// A horizontal or vertical line with a bar across each end.
  void whisker(double x1, double y1, double x2, double y2, std::string_view colour);
  void marker(double x, double y, const Style& style, Standing standing = Standing::measured);

  /// Adds small print at the bottom, from `x` to the right edge.
  void footnote(double x, std::string_view paragraph);
  /// Draws another canvas there, and grows to hold it.
  void place(double x, double y, const Canvas& other);

  [[nodiscard]] std::string document() const;
};

// The two kinds of chart. Every axis is logarithmic and says so, and every value is positive.

struct Value {
  double estimate = 1;
  Standing standing = Standing::measured;
  std::optional<Interval> range{};

  [[nodiscard]] Interval extent() const { return Interval{estimate, estimate}.with(range); }
};

struct Series {
  struct Sample {
    int x;
    Value y;
  };

  std::string name;
  Style style;
  std::vector<Sample> samples{};  ///< In order of x, and at least one
  bool level = false;             ///< Its first value holds at every x.
  std::string
      group{};  ///< Of the series that it competes with for a place, or empty if it always has one
};

struct LineChart {
  std::string title, x_label, y_label;
  std::vector<int> xs{};  ///< At least one, and those of every series that is not level
  std::vector<Series> series{};
  std::vector<std::string> notes{};
};

/// A line for each figure of a table: the paper's value, and ours beside it.
struct DotChart {
  struct Entry {
    std::string group;
    std::string name;
    Style style;
    double theirs;
    std::optional<Value> ours;
    std::string their_text, our_text;
  };

  std::string title, x_label;
  std::vector<Entry> entries{};  ///< At least one
};

Canvas draw_lines(const LineChart& chart);

Canvas draw_dots(const DotChart& chart);

}  // namespace pmns::bench
