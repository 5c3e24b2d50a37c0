#include "algorithms/windows.hpp"

#include "support/watch.hpp"

namespace pmns::detail {
namespace {

constexpr std::size_t kMaxWindow = 7;

std::pair<Form, std::size_t> cheapest_windows(const Backend& backend, std::size_t bits) {
  std::pair<Form, std::size_t> best{};
  std::size_t least = SIZE_MAX;
  for (const Form form : {Form::quick, Form::compact}) {
    const FactorTraits& factor = backend.traits(form);
    for (std::size_t width = 1; width <= kMaxWindow; ++width) {
      const std::size_t step = index(factor.mul_cost + (factor.scan_cost << width));
      const std::size_t entry = index(backend.traits().quick.mul_cost + factor.prepare_cost);
      const std::size_t cost = (entry << width) + bits * step / width;
      if (cost < least) best = {form, width};
      least = std::min(least, cost);
    }
  }
  return best;
}

}  // namespace

FixedWindows::FixedWindows(const Backend& backend, const Word* a, std::size_t bits)
    : backend_(backend),
      shape_(cheapest_windows(backend, bits)),
      table_(backend, std::size_t{1} << shape_.second, backend.traits(shape_.first).words),
      factor_(index(backend.traits(shape_.first).words)) {
  const auto [form, width] = shape_;
  SharedFactor base(backend, std::size_t{1} << width);
  base.set(a);
  Buffer x = backend.copy_of(backend.one());
  for (std::size_t i = 0; i < std::size_t{1} << width; ++i) {
    if (i > 0) base.times(x.data(), x.data());
    backend.prepare(factor_.data(), x.data(), form);
    table_.set(i, factor_.data());
  }
}

void FixedWindows::advance(std::span<const Run> runs, std::size_t first, std::size_t end,
                           bool from_one) {
  const Run &x = runs.front(), &y = runs.back();
  const Backend& backend = x.windows->backend_;
  const auto [form, widest] = x.windows->shape_;
  const auto multiply = [&](const Word* by_x, const Word* by_y, std::optional<Form> prepared) {
    if (&x == &y) return backend.multiply({x.r, x.r, by_x}, prepared);
    backend.mul_pair({x.r, x.r, by_x}, y.windows->backend_, {y.r, y.r, by_y}, prepared);
  };
  for (const Run& run : runs) {
    if (from_one) backend.copy(run.r, run.windows->backend_.one());
  }
  for (std::size_t width = (end - first - 1) % widest + 1; end > first; width = widest) {
    checkpoint();
    end -= width;
    for (std::size_t i = 0; i < width && !from_one; ++i) multiply(x.r, y.r, {});
    for (const Run& run : runs) {
      run.windows->table_.read(
          run.windows->factor_.data(), index(backend.traits().interleave), [&](std::size_t lane) {
            return lane < run.exponents.size() ? bits_at(run.exponents[lane], end, width) : 0;
          });
    }
    multiply(x.windows->factor_.data(), y.windows->factor_.data(), form);
    from_one = false;
  }
}

}  // namespace pmns::detail
