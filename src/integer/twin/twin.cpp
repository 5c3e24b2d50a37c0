// Montgomery's reduction through two unpadded transforms, for any modulus.
// An element of magnitude m is an integer within m n, and stands for itself over R.
#include <cassert>
#include <forward_list>

#include "integer/methods.hpp"
#include "integer/twin/plan.hpp"
#include "math/gcd.hpp"
#include "simd/rounding.hpp"
#include "support/digits.hpp"
#include "support/division.hpp"

namespace pmns::detail {
namespace {

// A plan and a digit size that are proved exact, and whose R is prime to the modulus.
struct Setting {
  TwinPlan plan;
  int digit_bits;
  Limbs radix;            // R
  Limbs negated_inverse;  // -1 / n mod R
};

class TwinBackend final : public Backend {
 public:
  TwinBackend(const mpz_class& n, const Setting& setting, const TwinKernels& kernels,
              const BackendOptions& options)
      : Backend(kTwin.spec, n, options.features),
        kernels_(kernels),
        digit_kernels_(PMNS_KERNELS_FOR(options.features, kDigitKernels)),
        radix_(std::ldexp(1, setting.digit_bits)),
        largest_digit_(static_cast<Word>(twin_margins(setting.plan, setting.digit_bits).digit)),
        lowest_(std::max(bit_length(n) - NearQuotient::kBits - 6, 0) / setting.digit_bits),
        quotient_(divisor(), lowest_ * setting.digit_bits) {
    const int words = 2 * points_of(setting.plan);
    // Costs follow the transforms: 9 for a product, 7 for a square, 5 with a prepared factor and 4
    // to prepare one. Reading a number from the second-level cache takes about a seventh of one.
    set_traits({.element_words = words,
                .max_magnitude = twin_max_magnitude(words * setting.digit_bits - bit_length(n)),
                // These sums are exact, so neither the rounding mode nor a trap can touch them.
                .loose = {.max_magnitude =
                              std::min(NearQuotient::kMost, Word{1} << (51 - setting.digit_bits)),
                          .kernels = digit_kernels_.add_reals,
                          .count = words},
                .sqr_cost = 7 * kMulCost / 9,
                .quick = {2 * words, 4 * kMulCost / 9, 5 * kMulCost / 9, 32},
                .compact = {words / 2, 20, kMulCost + 20, 8}});
    const auto rings = twin_rings(setting.plan, setting.digit_bits, kernels.fused);
    negated_inverse_ = modulus_ = unit_ = radix_squared_ = element();
    system_ = {.plan = setting.plan,
               .digit_bits = setting.digit_bits,
               .rings = {rings[0], rings[1]},
               .negated_inverse = negated_inverse_.data(),
               .modulus = modulus_.data(),
               .worst_error = options.tuning.worst_error};

    set(negated_inverse_.data(), setting.negated_inverse);
    kernels_.spectrum(negated_inverse_.data(), negated_inverse_.data(), 0, system_);
    set(modulus_.data(), limbs_in_place(n));
    modulus_digits_ = modulus_;
    kernels_.spectrum(modulus_.data(), modulus_.data(), 1, system_);
    set(unit_.data(), Limbs{1});
    // R^2 = 2^(2k) + 2^(k + 1) + 1, for R = 2^k + 1.
    Limbs square = limbs_of_power_of_two(index(2 * words * setting.digit_bits));
    add_to(square, limbs_of_power_of_two(index(words * setting.digit_bits + 1)));
    square[0] = 1;
    set(radix_squared_.data(), divisor()(square));
    Buffer one = element();
    set(one.data(), divisor()(setting.radix));
    set_one(std::move(one));

    // The digits below the lowest add up to less than n / 32. Those above the highest are zero.
    const int bits = bit_length(n) + 3 + std::countr_zero(index(traits().max_magnitude));
    int digit = 0;
    each_place(setting.plan, [&](int place) {
      if (digit >= lowest_ && digit <= bits / setting.digit_bits) leading_.push_front(place);
      ++digit;
    });
  }

  void mul(Word* r, const Word* a, const Word* b) const override {
    assert(is_operand(a) && is_operand(b));
    const DefaultRounding rounding;
    kernels_.mul(r, a, b, system_);
  }

  void sqr(Word* r, const Word* a) const override {
    assert(is_operand(a));
    const DefaultRounding rounding;
    kernels_.sqr(r, a, system_);
  }

  void prepare(Word* factor, const Word* b, Form form) const override {
    assert(is_operand(b));
    const DefaultRounding rounding;
    (form == Form::quick ? kernels_.prepare : kernels_.narrow)(factor, b, system_);
  }

  void mul_prepared(Word* r, const Word* a, const Word* factor, Form form) const override {
    assert(is_operand(a));
    const DefaultRounding rounding;
    (form == Form::quick ? kernels_.mul_prepared : kernels_.mul_narrowed)(r, a, factor, system_);
  }

  void combine(Word* r, const Word* a, const Word* b, bool subtract) const override {
    assert(is_operand(a) && is_operand(b));
    const DefaultRounding rounding;
    (subtract ? kernels_.sub : kernels_.add)(r, a, b, system_);
  }

  void reduce(Word* r, const Word* a) const override {
    settle(r, a, Word{2} * traits().max_magnitude);
  }

  // It subtracts the nearest multiple of n, with no transform. See "Sums" in
  // docs/internals/twin.md.
  void settle(Word* r, const Word* a, Word magnitude) const override {
    const DefaultRounding rounding;
    const int b = system_.digit_bits;
    Int128 leading = 0;
    for (const int place : leading_) leading = (leading << b) + digit_of(a[place]);
    digit_kernels_.subtract_multiple(r, a, modulus_digits_.data(),
                                     static_cast<double>(quotient_(leading)),
                                     traits().element_words);
    // Adding zero makes each digit give up its carry, and take that of the digit below.
    for (Word bound = 2 * magnitude * largest_digit_; bound > largest_digit_;
         bound = (Word{1} << (b - 1)) + (bound >> b) + 1) {
      kernels_.add(r, r, zero(), system_);
    }
    assert(is_operand(r));
  }

  void from_limbs(Word* r, Limbs x) const override {
    set(r, x);
    mul(r, r, radix_squared_.data());
  }

  // a / R is within n, so one addition of n, if it is negative, finishes it.
  [[nodiscard]] Limbs to_limbs(const Word* a) const override {
    Buffer value = element();
    mul(value.data(), a, unit_.data());
    DigitJoiner joiner(modulus_limbs() + 1, system_.digit_bits);
    each_place(system_.plan, [&](int place) { joiner.push(digit_of(value.data()[place])); });
    Limbs x = std::move(joiner).finish();
    const mp_limb_t negative = x.back();
    x.pop_back();
    mpn_cnd_add_n(negative, x.data(), x.data(), divisor().limbs().data(), std::ssize(x));
    return x;
  }

 private:
  // A digit is held over X, the radix.
  [[nodiscard]] Word digit_of(Word word) const {
    return static_cast<Word>(radix_ * std::bit_cast<double>(word));
  }

  // Balanced digits that are x modulo R, for an x below R. Below R / 4 they are x itself.
  void set(Word* digits, LimbSpan x) const {
    const auto unit = std::bit_cast<double>(Word{1023 - system_.digit_bits} << 52);
    BalancedDigits source(x, system_.digit_bits);
    each_place(system_.plan, [&](int place) {
      digits[place] = std::bit_cast<Word>(unit * static_cast<double>(source.next()));
    });
    // What is left is worth X^2P, which is -1.
    digits[0] =
        std::bit_cast<Word>(unit * static_cast<double>(digit_of(digits[0]) - source.rest()));
  }

  // For assertions.
  [[nodiscard]] bool is_operand(const Word* a) const {
    return std::all_of(a, a + traits().element_words,
                       [&](Word word) { return std::abs(digit_of(word)) <= largest_digit_; });
  }

  const TwinKernels& kernels_;
  const DigitKernels& digit_kernels_;
  double radix_;
  Word largest_digit_;
  int lowest_;                      // The lowest digit that the quotient of a sum is taken from
  std::forward_list<int> leading_;  // the places of those digits, from the highest
  NearQuotient quotient_;
  Buffer modulus_digits_;
  Buffer negated_inverse_;
  Buffer modulus_;
  Buffer unit_;  // the integer 1
  Buffer radix_squared_;
  TwinSystem system_{};
};

// The shortest transform with the widest digits. R = 2^(2Pb) + 1 may share a factor with n, and
// then another size of digit or of transform gives an R with other factors.
Attempt make_twin(const mpz_class& n, const BackendOptions& options) {
  const TwinKernels& kernels = PMNS_KERNELS_FOR(options.features, kTwinKernels);
  const int least_bits = bit_length(n) + kTwinSpareBits;
  for (const int points : kTwinPoints) {
    const TwinPlan plan = twin_plan(points, kernels);
    for (int b = kMaxTwinDigitBits; b >= kMinTwinDigitBits && 2 * points * b >= least_bits; --b) {
      if (!twin_margins(plan, b).exact()) continue;
      Limbs radix = limbs_of_power_of_two(index(2 * points * b));
      radix[0] = 1;
      Inverse inverse = invert_modulo(limbs_in_place(n), radix, options.set_up);
      if (!reveal(inverse.exists)) continue;
      negate_modulo(inverse.value, radix, ~Mask{0});
      return {std::make_unique<TwinBackend>(n, Setting{plan, b, radix, inverse.value}, kernels,
                                            options)};
    }
  }
  return {.obstacle = "has no radix 2^k + 1 that is prime to this modulus"};
}

}  // namespace

const IntegerMethod kTwin = {{Method::twin, "twin", Kind::integer, kMaxFieldBits}, make_twin};

}  // namespace pmns::detail
