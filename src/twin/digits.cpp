#include "twin/digits.hpp"

#include <bit>

#include "support/integers.hpp"

namespace pmns::detail {
namespace {

// Visits the word of each digit, from the lowest.
template <class Visit>
void each_place(const TwinPlan plan, Visit visit) {
  const int vector = 2 * plan.lanes;
  for (const int part : {0, plan.lanes}) {
    for (int row = 0; row < plan.head; ++row) {
      for (int lane = 0; lane < plan.lanes; ++lane) {
        const int first = row * plan.columns * vector + part + lane;
        for (int column = 0; column < plan.columns; ++column) visit(first + column * vector);
      }
    }
  }
}

}  // namespace

void to_twin_digits(Word* digits, std::span<const mp_limb_t> x, const TwinSystem& system) {
  const int bits = system.digit_bits;
  std::size_t first = 0;
  Word carry = 0;
  each_place(system.plan, [&](int place) {
    const Word sum = static_cast<Word>(bits_at(x, first, index(bits))) + carry;
    carry = (sum + (Word{1} << (bits - 1))) >> bits;
    digits[place] = std::bit_cast<Word>(static_cast<double>(sum - (carry << bits)));
    first += index(bits);
  });
  // What is left is worth X^2P, which is -1.
  const Word left = static_cast<Word>(bits_at(x, first, 1)) + carry;
  digits[0] = std::bit_cast<Word>(std::bit_cast<double>(digits[0]) - static_cast<double>(left));
}

Limbs from_twin_digits(const Word* digits, std::size_t count, const TwinSystem& system) {
  Limbs x(count);
  std::size_t done = 0;
  Int128 sum = 0;
  int shift = 0;
  const auto take_limb = [&] {
    if (done < count) x[done++] = static_cast<mp_limb_t>(sum);
    sum >>= 64;
    shift -= 64;
  };
  each_place(system.plan, [&](int place) {
    sum += Int128{static_cast<Word>(std::bit_cast<double>(digits[place]))} << shift;
    shift += system.digit_bits;
    if (shift >= 64) take_limb();
  });
  while (done < count) take_limb();
  return x;
}

}  // namespace pmns::detail
