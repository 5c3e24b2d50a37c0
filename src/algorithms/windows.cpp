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

void FixedWindows::advance(Word* r, PerLane exponents, std::size_t first, std::size_t end,
                           bool from_one) {
  if (from_one) backend_.copy(r, backend_.one());
  for (std::size_t width = (end - first - 1) % shape_.second + 1; end > first;
       width = shape_.second) {
    checkpoint();
    end -= width;
    for (std::size_t i = 0; i < width && !from_one; ++i) backend_.sqr(r, r);
    table_.read(factor_.data(), index(backend_.traits().interleave), [&](std::size_t lane) {
      return lane < exponents.size() ? bits_at(exponents[lane], end, width) : 0;
    });
    backend_.mul_prepared(r, r, factor_.data(), shape_.first);
    from_one = false;
  }
}

}  // namespace pmns::detail
