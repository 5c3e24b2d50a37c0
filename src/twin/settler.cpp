#include "twin/settler.hpp"

#include <algorithm>
#include <bit>

#include "twin/digits.hpp"

namespace pmns::detail {

// The digits below the lowest add up to less than n / 32. Those above the highest are zero.
TwinSettler::TwinSettler(const Backend& backend, const TwinKernels& kernels,
                         const TwinSystem& system, double largest_digit, Buffer modulus_digits)
    : backend_(backend),
      kernels_(kernels),
      system_(system),
      largest_digit_(static_cast<Word>(largest_digit)),
      lowest_(std::max(bit_length(backend.modulus()) - NearQuotient::kBits - 6, 0) /
              system.digit_bits),
      quotient_(backend.divisor(), lowest_ * system.digit_bits),
      modulus_(std::move(modulus_digits)) {
  const int bits =
      bit_length(backend.modulus()) + 3 + std::countr_zero(index(backend.traits().max_magnitude));
  const int highest = std::min(bits / system.digit_bits, backend.traits().element_words - 1);
  places_.reserve(index(highest + 1 - lowest_));
  for (int digit = highest; digit >= lowest_; --digit) {
    places_.push_back(twin_place(system.plan, digit));
  }
}

Word TwinSettler::max_weight(int digit_bits) {
  return std::min(NearQuotient::kMost, Word{1} << (51 - digit_bits));
}

void TwinSettler::operator()(Word* r, const Word* a, Word weight) const {
  const int b = system_.digit_bits;
  const double radix = digit_radix(system_);
  Int128 leading = 0;
  for (const int place : places_) {
    leading = (leading << b) + static_cast<Word>(radix * std::bit_cast<double>(a[place]));
  }
  backend_.digit_kernels().subtract_multiple(r, a, modulus_.data(),
                                             static_cast<double>(quotient_(leading)),
                                             backend_.traits().element_words);
  // Adding zero makes each digit give up its carry, and take that of the digit below.
  for (Word bound = 2 * weight * largest_digit_; bound > largest_digit_;
       bound = (Word{1} << (b - 1)) + (bound >> b) + 1) {
    kernels_.add(r, r, backend_.zero(), system_);
  }
}

}  // namespace pmns::detail
