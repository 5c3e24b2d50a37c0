// The two kinds of chart. Every axis is logarithmic and says so, and every value is positive.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "bench/plot/canvas.hpp"
#include "bench/row.hpp"

namespace pmns::bench {

struct Value {
  double estimate = 1;
  Standing standing = Standing::measured;
  std::optional<Interval> range{};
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

/// All the charts, under one key.
Canvas draw_dots(const std::vector<DotChart>& charts);

}  // namespace pmns::bench
