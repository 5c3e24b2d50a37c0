#include "core/power.hpp"

#include <algorithm>

namespace pmns::detail {
namespace {

constexpr std::size_t kMaxWindow = 7;

// Costs are in multiplications. `scan` is that of reading one entry of the table.
std::size_t best_window(std::size_t bits, double scan, bool sliding) {
  const auto cost = [&](std::size_t window) {
    const auto entries = static_cast<double>(std::size_t{1} << (sliding ? window - 1 : window));
    const double windows =
        static_cast<double>(bits) / static_cast<double>(window + (sliding ? 1 : 0));
    return entries + windows * (1 + scan * entries);
  };
  std::size_t window = 1;
  while (window < kMaxWindow && cost(window + 1) < cost(window)) ++window;
  return window;
}

// Visits first, first * step, first * step^2 and so on, each prepared as a factor.
template <class Visit>
void each_power(const Arithmetic& arithmetic, const Word* first, const Word* step, int count,
                Threads threads, Visit visit) {
  Buffer power = arithmetic.buffer();
  Buffer factor(index(arithmetic.engine().prepared_words));
  Buffer entry = factor;
  arithmetic.copy(power.data(), first);
  arithmetic.prepare(factor.data(), step);
  for (int i = 0; i < count; ++i) {
    if (i > 0) arithmetic.mul_prepared(power.data(), power.data(), factor.data(), threads);
    arithmetic.prepare(entry.data(), power.data());
    visit(i, entry);
  }
}

std::size_t bits_at(std::span<const mp_limb_t> x, std::size_t first, std::size_t count) {
  const std::size_t limb = first / 64;
  const Uint128 pair = Uint128{limb + 1 < x.size() ? x[limb + 1] : 0} << 64 | x[limb];
  return static_cast<std::size_t>(pair >> first % 64) & ((std::size_t{1} << count) - 1);
}

}  // namespace

void power(const Arithmetic& arithmetic, Word* r, const Word* a,
           std::span<const mp_limb_t> exponent, std::size_t bits, Threads threads) {
  const std::size_t window = best_window(bits, arithmetic.engine().scan_cost, false);
  const int entries = 1 << window;
  const int words = arithmetic.engine().prepared_words;
  const DigitKernels& kernels = arithmetic.digit_kernels();
  Buffer table(index(entries * words));
  each_power(arithmetic, arithmetic.one().data(), a, entries, threads,
             [&](int i, const Buffer& entry) {
               kernels.insert(table.data(), entries, words, i, entry.data());
             });
  Buffer factor(index(words));
  arithmetic.copy(r, arithmetic.one().data());
  for (std::size_t left = (bits + window - 1) / window; left-- > 0;) {
    const auto digit = static_cast<Word>(bits_at(exponent, left * window, window));
    kernels.select(factor.data(), table.data(), entries, words, digit);
    arithmetic.mul_prepared(r, r, factor.data(), threads);
    for (std::size_t i = 0; i < window && left > 0; ++i) arithmetic.mul(r, r, nullptr, threads);
  }
}

void power_vartime(const Arithmetic& arithmetic, Word* r, const Word* a,
                   const mpz_class& exponent) {
  const std::span limbs(mpz_limbs_read(exponent.get_mpz_t()), mpz_size(exponent.get_mpz_t()));
  const std::size_t bits = exponent == 0 ? 0 : mpz_sizeinbase(exponent.get_mpz_t(), 2);
  const std::size_t window = best_window(bits, 0, true);
  Buffer square = arithmetic.buffer();
  arithmetic.mul(square.data(), a, nullptr, Threads::all);
  std::vector<Buffer> odd_powers;
  each_power(arithmetic, a, square.data(), 1 << (window - 1), Threads::all,
             [&](int, const Buffer& entry) { odd_powers.push_back(entry); });
  arithmetic.copy(r, arithmetic.one().data());
  for (std::size_t end = bits; end > 0;) {
    std::size_t first = end - 1;
    if (bits_at(limbs, first, 1) != 0) {
      first = end - std::min(end, window);
      while (bits_at(limbs, first, 1) == 0) ++first;
    }
    for (std::size_t i = first; i < end && end < bits; ++i)
      arithmetic.mul(r, r, nullptr, Threads::all);
    const std::size_t digit = bits_at(limbs, first, end - first);
    if (digit != 0) arithmetic.mul_prepared(r, r, odd_powers[digit / 2].data(), Threads::all);
    end = first;
  }
}

}  // namespace pmns::detail
