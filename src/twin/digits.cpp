#include "twin/digits.hpp"

#include <bit>

#include "support/digits.hpp"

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

int twin_place(const TwinPlan& plan, int digit) {
  const int run = digit / plan.columns;
  const int row = run / plan.lanes % plan.head;
  const int part = run / plan.lanes / plan.head;
  return ((row * plan.columns + digit % plan.columns) * 2 + part) * plan.lanes + run % plan.lanes;
}

void to_twin_digits(Word* digits, std::span<const mp_limb_t> x, const TwinSystem& system) {
  const double unit = 1 / digit_radix(system);
  BalancedDigits source(x, system.digit_bits);
  each_place(system.plan, [&](int place) {
    digits[place] = std::bit_cast<Word>(unit * static_cast<double>(source.next()));
  });
  // What is left is worth X^2P, which is -1.
  digits[0] = std::bit_cast<Word>(std::bit_cast<double>(digits[0]) -
                                  unit * static_cast<double>(source.rest()));
}

Limbs from_twin_digits(const Word* digits, std::size_t count, const TwinSystem& system) {
  const double radix = digit_radix(system);
  DigitJoiner joiner(count, system.digit_bits);
  each_place(system.plan, [&](int place) {
    joiner.push(static_cast<Word>(radix * std::bit_cast<double>(digits[place])));
  });
  return std::move(joiner).finish();
}

}  // namespace pmns::detail
