#include "field/windows.hpp"

#include <algorithm>

#include "support/integers.hpp"
#include "support/watch.hpp"

namespace pmns::detail {
namespace {

constexpr std::size_t kMaxWindow = 7;

// A sliding window needs only the odd powers, skips a bit on average, and reads just one entry.
Windows cheapest_windows(const Backend& backend, std::size_t bits, bool sliding) {
  Windows best{};
  std::size_t least = SIZE_MAX;
  for (const Form form : {Form::quick, Form::compact}) {
    const FactorTraits& factor = backend.traits(form);
    for (std::size_t width = 1; width <= kMaxWindow; ++width) {
      const std::size_t entries = std::size_t{1} << (sliding ? width - 1 : width);
      const std::size_t step =
          index(factor.mul_cost) + index(factor.scan_cost) * (sliding ? 1 : entries);
      const std::size_t cost =
          entries * index(backend.traits().quick.mul_cost + factor.prepare_cost) +
          bits * step / (sliding ? width + 1 : width);
      if (cost < least) {
        least = cost;
        best = {form, width};
      }
    }
  }
  return best;
}

// Visits first, first * step, first * step^2 and so on.
template <class Visit>
void each_power(const Backend& backend, const Word* first, const Word* step, int count,
                Threads threads, Visit visit) {
  visit(0, first);
  if (count == 1) return;
  Buffer power = backend.element();
  Buffer factor(index(backend.traits().quick.words));
  backend.prepare(factor.data(), step, Form::quick);
  for (int i = 1; i < count; ++i) {
    backend.mul_prepared(power.data(), i == 1 ? first : power.data(), factor.data(), Form::quick,
                         threads);
    visit(i, power.data());
  }
}

}  // namespace

FixedWindows::FixedWindows(const Backend& backend, const Word* a, std::size_t bits, Threads threads)
    : backend_(backend),
      threads_(threads),
      windows_(cheapest_windows(backend, bits, false)),
      entries_(1 << windows_.width),
      words_(backend.traits(windows_.form).words),
      table_(index(entries_ * words_)),
      factor_(index(words_)) {
  each_power(backend, backend.one(), a, entries_, threads, [&](int i, const Word* x) {
    backend.prepare(factor_.data(), x, windows_.form);
    backend.digit_kernels().insert(table_.data(), entries_, words_, i, factor_.data());
  });
}

void FixedWindows::advance(Word* r, LimbSpan exponent, std::size_t first, std::size_t end,
                           bool from_one) {
  if (from_one) backend_.copy(r, backend_.one());
  for (; end > first; from_one = false) {
    checkpoint();
    const std::size_t width = (end - first - 1) % windows_.width + 1;
    end -= width;
    for (std::size_t i = 0; i < width && !from_one; ++i) backend_.sqr(r, r, threads_);
    backend_.digit_kernels().select(factor_.data(), table_.data(), entries_, words_,
                                    static_cast<Word>(bits_at(exponent, end, width)));
    backend_.mul_prepared(r, r, factor_.data(), windows_.form, threads_);
  }
}

void power(const Backend& backend, Word* r, const Word* a, LimbSpan exponent, std::size_t bits,
           Threads threads) {
  FixedWindows(backend, a, bits, threads).advance(r, exponent, 0, bits, true);
}

void power_vartime(const Backend& backend, Word* r, const Word* a, const mpz_class& exponent,
                   Threads threads) {
  const auto limbs = limbs_in_place(exponent);
  const std::size_t bits = exponent == 0 ? 0 : mpz_sizeinbase(exponent.get_mpz_t(), 2);
  const Windows windows = cheapest_windows(backend, bits, true);
  const int entries = 1 << (windows.width - 1);
  const std::size_t words = index(backend.traits(windows.form).words);
  Buffer square = backend.element();
  if (entries > 1) backend.sqr(square.data(), a, threads);
  Buffer odd_powers(index(entries) * words);
  each_power(backend, a, square.data(), entries, threads, [&](int i, const Word* x) {
    backend.prepare(odd_powers.data() + index(i) * words, x, windows.form);
  });
  backend.copy(r, backend.one());
  for (std::size_t end = bits; end > 0;) {
    checkpoint();
    std::size_t first = end - 1;
    if (bits_at(limbs, first, 1) != 0) {
      first = end - std::min(end, windows.width);
      while (bits_at(limbs, first, 1) == 0) ++first;
    }
    for (std::size_t i = first; i < end && end < bits; ++i) backend.sqr(r, r, threads);
    const std::size_t digit = bits_at(limbs, first, end - first);
    if (digit != 0) {
      backend.mul_prepared(r, r, odd_powers.data() + digit / 2 * words, windows.form, threads);
    }
    end = first;
  }
}

}  // namespace pmns::detail
