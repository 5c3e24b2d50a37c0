#include "bench/plot/canvas.hpp"

namespace pmns::bench {
namespace {

constexpr double kGroupLeft = 12, kNameLeft = 50, kAxisWidth = 200, kEntryStep = 17,
                 kFirstEntry = 52;

void their_mark(Canvas& canvas, double x, double y) { canvas.line(x, y - 7, x, y + 7, "black", 2); }

Axis entry_axis(const DotChart& chart, double left) {
  Interval all = Value{chart.entries[0].theirs}.extent();
  for (const DotChart::Entry& entry : chart.entries) {
    all = all.with(Value{entry.theirs}.extent());
    if (entry.ours) all = all.with(entry.ours->extent());
  }
  return {all.low, all.high, left, left + kAxisWidth, 10};
}

Canvas dot_panel(const DotChart& chart, double left, double our_width) {
  const double right = left + kAxisWidth, top = kFirstEntry - 10;
  const double bottom = top + 3 + kEntryStep * static_cast<double>(chart.entries.size());
  const Axis axis = entry_axis(chart, left);
  Canvas canvas{.width = right + 62 + our_width, .height = bottom + 40};
  canvas.text(kGroupLeft, 20, chart.title, kTitle);
  constexpr std::string_view kHeading = R"(font-style="italic")";
  canvas.text(kGroupLeft, top - 4, "bits", kHeading);
  canvas.text(right + 8, top - 4, "paper", kHeading);
  canvas.text(right + 52, top - 4, "here", kHeading);
  for (const double value : axis.ticks(30)) {
    canvas.line(axis.at(value), top, axis.at(value), bottom, value == 1 ? "#999999" : kGrid, 1);
    canvas.text(axis.at(value), bottom + 14, fmt::format("{:g}", value), kCentred);
  }
  canvas.line(left, bottom, right, bottom, kInk, 1);
  canvas.text((left + right) / 2, bottom + 29, chart.x_label + " (log scale)", kCentred);

  double y = kFirstEntry;
  const std::string* group = nullptr;
  for (const DotChart::Entry& entry : chart.entries) {
    if (group == nullptr || *group != entry.group) {
      canvas.line(kGroupLeft, y - kEntryStep / 2, canvas.width - 10, y - kEntryStep / 2, "#BBBBBB",
                  0.6);
      canvas.text(kGroupLeft, y + 4, entry.group);
    }
    group = &entry.group;
    canvas.text(kNameLeft, y + 4, entry.name);
    canvas.text(right + 8, y + 4, entry.their_text);
    canvas.text(right + 52, y + 4, entry.our_text);
    their_mark(canvas, axis.at(entry.theirs), y);
    if (const auto& ours = entry.ours) {
      if (ours->range && ours->range->low < ours->range->high) {
        canvas.whisker(axis.at(ours->range->low), y, axis.at(ours->range->high), y,
                       entry.style.colour);
      }
      canvas.marker(axis.at(ours->estimate), y, entry.style, ours->standing);
    }
    y += kEntryStep;
  }
  return canvas;
}

Canvas dot_key(bool projected) {
  const Style plain{"#666666"};
  Canvas key{.width = 560, .height = 28};
  their_mark(key, kGroupLeft + 4, 16);
  key.text(kGroupLeft + 14, 20, "the paper");
  key.marker(110, 16, plain);
  key.text(121, 20, "measured here");
  if (!projected) return key;
  key.whisker(232, 16, 268, 16, plain.colour);
  key.marker(250, 16, plain, Standing::projected);
  key.text(276, 20, "projection and its interval, not a measurement");
  return key;
}

}  // namespace

Canvas draw_dots(const DotChart& chart) {
  std::size_t longest_name = 0, longest_text = 8;
  bool projected = false;
  for (const DotChart::Entry& entry : chart.entries) {
    longest_name = std::max(longest_name, entry.name.size());
    longest_text = std::max(longest_text, entry.our_text.size());
    projected |= entry.ours && entry.ours->standing == Standing::projected;
  }
  Canvas picture =
      dot_panel(chart, kNameLeft + 4 + kLetterWidth * static_cast<double>(longest_name),
                kLetterWidth * static_cast<double>(longest_text));
  picture.place(0, picture.height, dot_key(projected));
  return picture;
}

}  // namespace pmns::bench
