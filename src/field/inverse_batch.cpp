#include "field/inverse_batch.hpp"

#include <optional>

#include "field/batch_errors.hpp"
#include "field/inverse.hpp"
#include "parallel/batch.hpp"
#include "support/watch.hpp"

namespace pmns {
namespace detail {
namespace {

struct Failure {
  std::size_t place;
  Error cause;
};

// Inverts the elements from `first` up to `end`.
std::optional<Failure> invert_run(const Backend& backend, Rows& r, std::span<const Placed> a,
                                  std::size_t first, std::size_t end, Timing timing) {
  for (std::size_t i = first; i < end; ++i) {
    checkpoint();
    backend.mul(r[i], i == first ? backend.one() : r[i - 1], a[i].words, Threads::one);
  }
  Buffer inverse;
  try {
    inverse = inverted(backend, r[end - 1], timing);
  } catch (const Error& cause) {
    // The running products have inverses up to the first element that has none.
    for (std::size_t last = end - 1; first < last;) {
      checkpoint();
      const std::size_t middle = (first + last) / 2;
      try {
        inverted(backend, r[middle], timing);
        first = middle + 1;
      } catch (const Error&) {
        last = middle;
      }
    }
    return Failure{a[first].place, cause};
  }
  SharedFactor factor(backend, 2, Threads::one);
  for (std::size_t i = end - 1; i > first; --i) {
    checkpoint();
    factor.set(inverse.data());
    factor.times(r[i], r[i - 1]);
    factor.times(inverse.data(), a[i].words);
  }
  backend.copy(r[first], inverse.data());
  return std::nullopt;
}

}  // namespace

Rows inverted_batch(const FieldState& state, std::span<const Placed> elements, Timing timing) {
  const Backend& backend = *state.backend;
  const std::size_t count = elements.size();
  Rows inverses(backend, count);
  // Each run pays for an inverse of its own, which a short one does not earn.
  const int threads = useful_threads(backend, count / 4, state.threads);
  const std::size_t runs = std::min(count, index(threads));
  std::vector<std::optional<Failure>> failures(runs);
  for_each_index(runs, threads, state.scheduler, [&](std::size_t run) {
    failures[run] = invert_run(backend, inverses, elements, count * run / runs,
                               count * (run + 1) / runs, timing);
  });
  for (const auto& failure : failures) {
    if (failure) refuse_item(failure->place, failure->cause);
  }
  return inverses;
}

}  // namespace detail

void Field::inverse_batch(std::span<Element> r, std::span<const Element> a) const {
  const detail::FieldState& state = *state_;
  detail::check_lengths({r.size(), a.size()});
  std::vector<detail::Placed> elements(a.size());
  std::vector<detail::Settled> settled;
  settled.reserve(a.size());
  detail::check_items(a.size(), [&](std::size_t i) {
    elements[i] = {settled.emplace_back(state.read(a[i])).data(), i};
    state.check_destination(r[i]);
  });
  const detail::Rows inverses = detail::inverted_batch(state, elements, detail::Timing::constant);
  for (std::size_t i = 0; i < r.size(); ++i) {
    state.write(r[i], [&](detail::Word* out) { state.backend->copy(out, inverses[i]); });
  }
}

}  // namespace pmns
