#include "algorithms/inverse.hpp"

#include "math/gcd.hpp"
#include "support/watch.hpp"

namespace pmns::detail {
namespace {

// Empty if there is none.
std::optional<Buffer> inverse_of(const Backend& backend, const Word* a, Timing timing) {
  const auto invert = [&]() -> std::optional<Buffer> {
    std::vector<Limbs> values = backend.values(a);
    for (std::size_t lane = 0; lane < values.size(); ++lane) {
      Inverse inverse = invert_modulo(values[lane], backend.divisor(lane).limbs(), timing);
      if (!reveal(inverse.exists)) return std::nullopt;
      values[lane] = std::move(inverse.value);
    }
    return backend.element(spans_of(values));
  };
  return timing == Timing::constant ? on_wiped_stack(backend.modulus_limbs(), invert) : invert();
}

// Inverts the elements from `first` up to `end`.
void invert_run(const Backend& backend, Rows& r, std::span<const Placed> a, std::size_t first,
                std::size_t end, Timing timing) {
  for (std::size_t i = first; i < end; ++i) {
    checkpoint();
    backend.mul(r[i], i == first ? backend.one() : r[i - 1], a[i].words);
  }
  std::optional<Buffer> inverse = inverse_of(backend, r[end - 1], timing);
  if (!inverse) {
    // The running products have inverses up to the first element that has none.
    const Placed& guilty = *std::partition_point(&a[first], &a[end - 1], [&](const Placed& x) {
      return inverse_of(backend, r[static_cast<std::size_t>(&x - a.data())], timing).has_value();
    });
    at_index(guilty.place, [&] { inverted(backend, guilty.words, timing); });
  }
  SharedFactor factor(backend, 2);
  for (std::size_t i = end - 1; i > first; --i) {
    checkpoint();
    factor.set(inverse->data());
    factor.times(r[i], r[i - 1]);
    factor.times(inverse->data(), a[i].words);
  }
  backend.copy(r[first], inverse->data());
}

}  // namespace

Buffer inverted(const Backend& backend, const Word* a, Timing timing) {
  if (auto inverse = inverse_of(backend, a, timing)) return *std::move(inverse);
  refuse_inverse();
}

void refuse_inverse() {
  refuse("the element has no inverse: it is zero, or shares a factor with the modulus");
}

Rows inverted_batch(const Backend& backend, std::span<const Placed> elements, Timing timing,
                    Threads threads) {
  const std::size_t count = elements.size();
  Rows inverses(backend, count);
  // Each run pays for an inverse of its own, which a short one does not earn.
  const std::size_t runs = std::min(count, useful_threads(backend, count / 4, threads).size());
  for_each_in_order(runs, threads, [&](std::size_t run) {
    invert_run(backend, inverses, elements, count * run / runs, count * (run + 1) / runs, timing);
  });
  return inverses;
}

}  // namespace pmns::detail
