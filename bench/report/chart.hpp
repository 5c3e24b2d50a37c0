// Line charts of speed-ups, as SVG.
#pragma once
#include <string>
#include <vector>

#include "bench/report/report.hpp"

namespace pmns::bench {

struct Point {
  int x;
  double y;
  bool projected = false;
  bool oversubscribed = false;
};

struct Series {
  std::string name;
  std::string colour;
  std::size_t marker;  ///< Any number. Different ones give different shapes, up to eight.
  double width;
  std::vector<Point> points{};             ///< In order of x, and at least one
  std::string kind{};                      ///< The legend gives it after the name,
  std::vector<std::string> arithmetics{};  ///< with what did the work, where the name does not say.

  [[nodiscard]] std::string legend() const;
};

/// Both axes are logarithmic.
struct Chart {
  std::string title, x_label, y_label;
  std::string unity;  ///< What the line at y = 1 stands for
  std::vector<Series> series{};
};

/// One picture, with the charts one below the other.
std::string to_svg(const std::vector<Chart>& charts, const std::string& caption);

/// For each operation, speed-up against size and against threads, where the rows vary in these.
std::string plot(const Rows& rows, const Machine& machine);

}  // namespace pmns::bench
