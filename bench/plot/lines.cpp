#include "bench/plot/canvas.hpp"

namespace pmns::bench {
namespace {

constexpr double kLeft = 64, kRight = 560, kTop = 40, kLeastHeight = 340;
constexpr double kLabelLeft = kRight + 40, kLabelStep = 16;

// Moves ascending positions as little as it takes to put kLabelStep between them, within bounds.
void spread_out(std::vector<double>& positions, double first, double last) {
  struct Cluster {
    double sum;  // of the places that its members want for its first
    double size;
  };
  const auto start = [&](const Cluster& cluster) {
    return std::max(first,
                    std::min(cluster.sum / cluster.size, last - (cluster.size - 1) * kLabelStep));
  };
  std::vector<Cluster> clusters;
  for (const double position : positions) {
    Cluster next{position, 1};
    for (; !clusters.empty(); clusters.pop_back()) {
      const Cluster& before = clusters.back();
      if (start(before) + before.size * kLabelStep <= start(next)) break;
      next = {before.sum + next.sum - next.size * before.size * kLabelStep,
              before.size + next.size};
    }
    clusters.push_back(next);
  }
  positions.clear();
  for (const Cluster& cluster : clusters) {
    for (int i = 0; i < cluster.size; ++i) positions.push_back(start(cluster) + i * kLabelStep);
  }
}

Axis value_axis(const LineChart& chart, double bottom) {
  Interval all = chart.series[0].samples[0].y.extent();
  for (const Series& series : chart.series) {
    for (const Series::Sample& sample : series.samples) all = all.with(sample.y.extent());
  }
  return {all.low, all.high, bottom, kTop, 12};
}

class LineDrawing {
 public:
  explicit LineDrawing(const LineChart& chart)
      : chart_(chart),
        bottom_(kTop +
                std::max(kLeastHeight, kLabelStep * static_cast<double>(chart.series.size()))),
        x_(chart.xs.front(), chart.xs.back(), kLeft, kRight, 32),
        y_(value_axis(chart, bottom_)) {
    frame();
    for (const Series& series : chart.series) {
      if (!series.level) continue;
      const double y = y_.at(series.samples[0].y.estimate);
      canvas_.line(kLeft, y, kRight, y, series.style.colour, series.style.width);
      ends_.push_back({&series, kRight, y});
    }
    for (const Series& series : chart.series) {
      if (!series.level) curve(series);
    }
    canvas_.svg += markers_.svg;
    labels();
    notes();
  }

  [[nodiscard]] const Canvas& canvas() const { return canvas_; }

 private:
  struct End {
    const Series* series;
    double x, y;
  };

  void frame() {
    canvas_.text(kLeft, kTop - 14, chart_.title, kTitle);
    canvas_.width = kLeft + 1.25 * kLetterWidth * static_cast<double>(chart_.title.size());
    for (const double value : y_.ticks(26)) {
      canvas_.line(kLeft, y_.at(value), kRight, y_.at(value), kGrid, 1);
      canvas_.text(kLeft - 6, y_.at(value) + 4, fmt::format("{:g}", value), kFlushRight);
    }
    double labelled = 1e9;
    for (const int x : std::vector(chart_.xs.rbegin(), chart_.xs.rend())) {
      const std::string label = std::to_string(x);
      if (labelled - x_.at(x) < kLetterWidth * static_cast<double>(label.size()) + 6) continue;
      labelled = x_.at(x);
      canvas_.line(labelled, kTop, labelled, bottom_, kGrid, 1);
      canvas_.text(labelled, bottom_ + 16, label, kCentred);
    }
    canvas_.line(kLeft, kTop, kLeft, bottom_, kInk, 1);
    canvas_.line(kLeft, bottom_, kRight, bottom_, kInk, 1);
    canvas_.text((kLeft + kRight) / 2, bottom_ + 35, chart_.x_label + " (log scale)", kCentred);
    canvas_.text(-(kTop + bottom_) / 2, 18, chart_.y_label + " (log scale)",
                 R"svg(text-anchor="middle" transform="rotate(-90)")svg");
    canvas_.height = bottom_ + 46;
  }

  void curve(const Series& series) {
    const Style& style = series.style;
    std::optional<End> before;
    bool was_projected = false;
    double x = 0, y = 0;
    for (const Series::Sample& sample : series.samples) {
      const Value& value = sample.y;
      x = x_.at(sample.x);
      y = y_.at(value.estimate);
      if (value.range)
        markers_.whisker(x, y_.at(value.range->low), x, y_.at(value.range->high), style.colour);
      markers_.marker(x, y, style, value.standing);
      const bool projected = value.standing == Standing::projected;
      projected_ |= projected;
      spread_ |= value.range && !projected;
      oversubscribed_ |= value.standing == Standing::oversubscribed;
      if (value.standing == Standing::oversubscribed) continue;
      if (before) {
        const bool dashed = projected || was_projected;
        canvas_.line(before->x, before->y, x, y, style.colour, dashed ? 1.2 : style.width, dashed);
      }
      before = {&series, x, y};
      was_projected = projected;
    }
    ends_.push_back(before.value_or(End{&series, x, y}));
  }

  // Each name stands beside the end of its line. One that ends early has only its marker to go by.
  void labels() {
    std::stable_sort(ends_.begin(), ends_.end(),
                     [](const End& a, const End& b) { return a.y < b.y; });
    std::vector<double> places;
    places.reserve(ends_.size());
    for (const End& end : ends_) places.push_back(end.y);
    spread_out(places, kTop + 4, bottom_);
    for (std::size_t i = 0; i < ends_.size(); ++i) {
      const Series& series = *ends_[i].series;
      const Style& style = series.style;
      if (series.level)
        canvas_.line(kRight, ends_[i].y, kLabelLeft - 12, places[i], style.colour, 0.6);
      canvas_.line(kLabelLeft - 12, places[i], kLabelLeft + 12, places[i], style.colour,
                   style.width);
      if (!series.level) canvas_.marker(kLabelLeft, places[i], style);
      canvas_.text(kLabelLeft + 18, places[i] + 4, series.name);
      canvas_.width = std::max(
          canvas_.width, kLabelLeft + 24 + kLetterWidth * static_cast<double>(series.name.size()));
    }
  }

  void notes() {
    std::string text;
    for (const std::string& note : chart_.notes) text += note + " ";
    if (spread_) text += "The bar under a solid marker reaches down to the median time. ";
    if (projected_) {
      text += "Hollow markers on dashed lines are projections, not measurements. ";
      text += "Their bar is a projection's interval: where bars overlap, no order is claimed. ";
    }
    if (oversubscribed_) text += "Faint markers are oversubscribed: more threads than cores. ";
    canvas_.footnote(kLeft, text);
  }

  const LineChart& chart_;
  double bottom_;
  Axis x_, y_;
  Canvas canvas_, markers_;
  std::vector<End> ends_;
  bool projected_ = false, spread_ = false, oversubscribed_ = false;
};

}  // namespace

Canvas draw_lines(const LineChart& chart) { return LineDrawing(chart).canvas(); }

}  // namespace pmns::bench
