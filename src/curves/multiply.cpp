#include "curves/multiply.hpp"

#include <cstdlib>
#include <utility>

namespace pmns::detail::curves {
namespace {

constexpr int kWindow = 5;
constexpr std::size_t kEntries = 1 << (kWindow - 1);

int windows_of(int bits) { return (bits + kWindow - 1) / kWindow; }

struct Digit {
  mp_limb_t entry;  // (|digit| - 1) / 2
  LaneMask negative;
};

// The digits of k | 1 in which every one is odd (Joye and Tunstall). With k_i = (k >> 5i) | 1, they
// are k_i - 32 k_(i+1), and k_i itself at the top.
Digit odd_digit(LimbSpan k, int window, int windows) {
  const mp_limb_t bits = bits_at(k, index(window * kWindow + 1), kWindow);
  const mp_limb_t negative = window + 1 == windows ? 0 : (bits >> (kWindow - 1)) ^ 1;
  return {(bits ^ -negative) & (kEntries - 1), negative};
}

SecretTable table_for(const Law& law, std::size_t words) {
  return {law.backend(), kEntries, round_up(static_cast<int>(words), kLine)};
}

void swap_words(Mask mask, Word* a, Word* b, std::size_t words) {
  mpn_cnd_swap(mask, reinterpret_cast<mp_limb_t*>(a), reinterpret_cast<mp_limb_t*>(b),
               static_cast<mp_size_t>(words));
}

Slot negated_if(const Law& law, const Word* base, LaneMask negate) {
  Slot other{};
  std::copy_n(base, law.base_words(), other.begin());
  law.negate_base(other.data(), negate);
  return other;
}

// From (k | 1) P to k P.
void undo_odd(const Law& law, Slot& sum, const Word* base, LimbSpan k) {
  Slot less = sum;
  law.add_base(less.data(), negated_if(law, base, 1).data());
  swap_words(mask_of(~k[0] & 1), sum.data(), less.data(), law.point_words());
}

Slot point_of(const Law& law, const Word* base) {
  Slot point{};
  law.chain_start(point.data(), base);
  law.chain_end(point.data());
  return point;
}

// Appends P, 3P, 5P and so on.
void append_odd_multiples(std::vector<Slot>& multiples, const Law& law, const Slot& first,
                          std::size_t count) {
  multiples.reserve(multiples.size() + count);
  Slot point = first;
  Slot step = point;
  law.twice(step.data(), 1);
  multiples.push_back(point);
  for (std::size_t i = 1; i < count; ++i) {
    law.add(point.data(), step.data());
    multiples.push_back(point);
  }
}

// The non-adjacent form: an odd digit below 2^width in magnitude has `width` zeros after it.
std::vector<std::int16_t> sparse_digits(const mpz_class& k, int width) {
  const int length = bit_length(k) + 1;
  std::vector<std::int16_t> digits(index(length));
  int carry = 0;
  for (int i = 0; i < length;) {
    const int bits =
        static_cast<int>(bits_at(limbs_in_place(k), index(i), index(width + 1))) + carry;
    if (bits % 2 == 0) {
      ++i;
      continue;
    }
    carry = bits >> width;
    digits[index(i)] = static_cast<std::int16_t>(bits - (carry << (width + 1)));
    i += width + 1;
  }
  return digits;
}

}  // namespace

// What is doubled is k_i P for some i > 0. That k_i is odd and below n, so it is never neutral.
Slot multiply(const Law& law, const Word* base, LimbSpan scalar, int bits) {
  std::vector<Slot> multiples;
  append_odd_multiples(multiples, law, point_of(law, base), kEntries);
  SecretTable table = table_for(law, law.point_words());
  for (std::size_t i = 0; i < kEntries; ++i) table.set(i, multiples[i].data());

  const int windows = windows_of(bits);
  Slot sum{};
  Slot entry{};
  table.read(sum.data(), odd_digit(scalar, windows - 1, windows).entry);
  for (int window = windows - 1; window-- > 0;) {
    const Digit digit = odd_digit(scalar, window, windows);
    table.read(entry.data(), digit.entry);
    law.negate(entry.data(), digit.negative);
    law.twice(sum.data(), kWindow);
    law.add(sum.data(), entry.data());
  }
  undo_odd(law, sum, base, scalar);
  return sum;
}

// The ladder meets infinity, or equal x, only for k from -2 to 1 modulo n. Those take k + 4, less
// 4P. It runs on k + n or k + 2n, whichever has one bit more than n.
Slot multiply_by_ladder(const Law& law, const Word* base, LimbSpan scalar, LimbSpan n) {
  const auto bits = index(bit_length(n));
  const Divisor modulo_n(n);
  Limbs k = slice(scalar, 0, bits + 64), moved = k;
  add_to(moved, Limbs{2});
  const Mask exceptional = zero_mask(slice(modulo_n(moved), 2, bits));
  add_to(k, Limbs{exceptional & 4});
  k = slice(modulo_n(k), 0, bits + 64);
  add_to(k, n);
  moved = k;
  add_to(moved, n);
  mpn_cnd_swap(bits_at(k, bits, 1) ^ 1, k.data(), moved.data(), std::ssize(k));

  Buffer state(kLadderElements * law.element_words());
  const auto swap_points = [&](mp_limb_t bit) {
    swap_words(mask_of(bit), state.data(), state.data() + 2 * law.element_words(),
               2 * law.element_words());
  };
  law.ladder_start(state.data(), base);
  for (std::size_t i = bits; i-- > 0;) {
    swap_points(bits_at(k, i, 1) ^ bits_at(k, i + 1, 1));
    law.ladder_step(state.data());
  }
  swap_points(k[0] & 1);
  Slot sum{}, less = point_of(law, negated_if(law, base, 1).data());
  law.ladder_end(sum.data(), state.data(), negated_if(law, base, ~k[0] & 1).data());
  law.twice(less.data(), 2);
  law.add(less.data(), sum.data());
  swap_words(exceptional, sum.data(), less.data(), law.point_words());
  return sum;
}

OddMultiples::OddMultiples(const Law& law, const Word* base, int digit_width) : width(digit_width) {
  std::vector<Slot> multiples;
  append_odd_multiples(multiples, law, point_of(law, base), std::size_t{1} << (width - 1));
  bases = law.bases_of(multiples);
}

Projective joint_multiply_vartime(const Law& law, std::span<const Term> terms) {
  std::vector<std::vector<std::int16_t>> digits;
  std::size_t length = 0;
  for (const Term& term : terms) {
    digits.push_back(sparse_digits(term.scalar, term.multiples.width));
    length = std::max(length, digits.back().size());
  }
  Slot chain = law.neutral_record();
  Slot negated{};
  bool started = false;
  int owed = 0;  // doublings
  for (std::size_t bit = length; bit-- > 0;) {
    if (started) ++owed;
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const int digit = bit < digits[i].size() ? digits[i][bit] : 0;
      if (digit == 0) continue;
      const Word* base = terms[i].multiples.bases[index(std::abs(digit) / 2)];
      if (digit < 0) {
        std::copy_n(std::exchange(base, negated.data()), law.base_words(), negated.begin());
        law.negate_base(negated.data(), 1);
      }
      if (owed > 0) law.chain_twice(chain.data(), std::exchange(owed, 0));
      if (std::exchange(started, true)) {
        law.chain_add(chain.data(), base);
      } else {
        law.chain_start(chain.data(), base);
      }
    }
  }
  if (owed > 0) law.chain_twice(chain.data(), owed);
  if (started) law.chain_end(chain.data());
  return law.decode_point(chain.data());
}

FixedPoint::FixedPoint(const Law& law, const Word* base, int bits) : law_(law), base_(base) {
  const auto windows = index(windows_of(bits));
  std::vector<Slot> multiples;
  multiples.reserve(windows * kEntries);
  Slot point = point_of(law, base);
  for (std::size_t window = 0; window < windows; ++window) {
    append_odd_multiples(multiples, law, point, kEntries);
    law.twice(point.data(), kWindow);
  }
  const Rows bases = law.bases_of(multiples);
  for (std::size_t i = 0; i < multiples.size(); ++i) {
    if (i % kEntries == 0) tables_.push_back(table_for(law, law.base_words()));
    std::copy_n(bases[i], law.base_words(), point.begin());
    tables_.back().set(i % kEntries, point.data());
  }
}

Slot FixedPoint::multiply(LimbSpan scalar) const {
  Slot sum = law_.neutral_record();
  Slot entry{};
  for (int window = 0; const SecretTable& table : tables_) {
    const Digit digit = odd_digit(scalar, window++, static_cast<int>(tables_.size()));
    table.read(entry.data(), digit.entry);
    law_.negate_base(entry.data(), digit.negative);
    law_.add_base(sum.data(), entry.data());
  }
  undo_odd(law_, sum, base_, scalar);
  return sum;
}

}  // namespace pmns::detail::curves
