// An element of magnitude m is an integer within m n, and stands for itself over R.
#include "twin/twin.hpp"

#include <bit>
#include <cassert>
#include <cmath>
#include <optional>

#include "math/gcd.hpp"
#include "simd/rounding.hpp"
#include "support/integers.hpp"
#include "twin/bounds.hpp"
#include "twin/digits.hpp"
#include "twin/plan.hpp"
#include "twin/settler.hpp"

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
        largest_digit_(twin_margins(setting.plan, setting.digit_bits).digit) {
    const int words = 2 * points_of(setting.plan);
    // Costs follow the transforms: 9 for a product, 7 for a square, 5 with a prepared factor and 4
    // to prepare one. Reading a number from the second-level cache takes about a seventh of one.
    set_traits({.element_words = words,
                .max_magnitude = twin_max_magnitude(words * setting.digit_bits - bit_length(n)),
                // These sums are exact, so neither the rounding mode nor a trap can touch them.
                .loose = {.max_weight = TwinSettler::max_weight(setting.digit_bits),
                          .kernels = digit_kernels().add_reals,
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

    set(negated_inverse_, setting.negated_inverse);
    kernels_.spectrum(negated_inverse_.data(), negated_inverse_.data(), 0, system_);
    set(modulus_, limbs_in_place(n));
    settler_.emplace(*this, kernels_, system_, largest_digit_, modulus_);
    kernels_.spectrum(modulus_.data(), modulus_.data(), 1, system_);
    set(unit_, Limbs{1});
    // R^2 = 2^(2k) + 2^(k + 1) + 1, for R = 2^k + 1.
    Limbs square = limbs_of_power_of_two(index(2 * words * setting.digit_bits));
    add_to(square, limbs_of_power_of_two(index(words * setting.digit_bits + 1)));
    square[0] = 1;
    set(radix_squared_, divisor()(square));
    Buffer one = element();
    set(one, divisor()(setting.radix));
    set_one(std::move(one));
  }

  void mul(Word* r, const Word* a, const Word* b, Threads /*threads*/) const override {
    assert(is_operand(a) && is_operand(b));
    const DefaultRounding rounding;
    kernels_.mul(r, a, b, system_);
  }

  void sqr(Word* r, const Word* a, Threads /*threads*/) const override {
    assert(is_operand(a));
    const DefaultRounding rounding;
    kernels_.sqr(r, a, system_);
  }

  void prepare(Word* factor, const Word* b, Form form) const override {
    assert(is_operand(b));
    const DefaultRounding rounding;
    (form == Form::quick ? kernels_.prepare : kernels_.narrow)(factor, b, system_);
  }

  void mul_prepared(Word* r, const Word* a, const Word* factor, Form form,
                    Threads /*threads*/) const override {
    assert(is_operand(a));
    const DefaultRounding rounding;
    (form == Form::quick ? kernels_.mul_prepared : kernels_.mul_narrowed)(r, a, factor, system_);
  }

  void combine(Word* r, const Word* a, const Word* b, bool subtract) const override {
    assert(is_operand(a) && is_operand(b));
    const DefaultRounding rounding;
    (subtract ? kernels_.sub : kernels_.add)(r, a, b, system_);
  }

  void reduce(Word* r, const Word* a, Threads threads) const override {
    settle(r, a, Word{2} * traits().max_magnitude, threads);
  }

  void settle(Word* r, const Word* a, Word weight, Threads /*threads*/) const override {
    const DefaultRounding rounding;
    (*settler_)(r, a, weight);
    assert(is_operand(r));
  }

  void from_limbs(Word* r, Limbs x, Threads threads) const override {
    to_twin_digits(r, x, system_);
    mul(r, r, radix_squared_.data(), threads);
  }

  // a / R is within n, so one addition of n, if it is negative, finishes it.
  [[nodiscard]] Limbs to_limbs(const Word* a) const override {
    Buffer value = element();
    mul(value.data(), a, unit_.data(), Threads::one);
    Limbs x = from_twin_digits(value.data(), modulus_limbs() + 1, system_);
    const mp_limb_t negative = x.back();
    x.pop_back();
    mpn_cnd_add_n(negative, x.data(), x.data(), limbs_in_place(modulus()).data(), std::ssize(x));
    return x;
  }

 private:
  void set(Buffer& number, LimbSpan x) const { to_twin_digits(number.data(), x, system_); }

  // For assertions.
  [[nodiscard]] bool is_operand(const Word* a) const {
    return std::all_of(a, a + traits().element_words, [&](Word digit) {
      return std::ldexp(std::abs(std::bit_cast<double>(digit)), system_.digit_bits) <=
             largest_digit_;
    });
  }

  const TwinKernels& kernels_;
  double largest_digit_;
  Buffer negated_inverse_;
  Buffer modulus_;
  Buffer unit_;  // the integer 1
  Buffer radix_squared_;
  TwinSystem system_{};
  std::optional<TwinSettler> settler_;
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
