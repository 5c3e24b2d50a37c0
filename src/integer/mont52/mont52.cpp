// Montgomery's multiplication in radix 2^52 on AVX-512 IFMA, for odd moduli.
// An element is an integer in [0, 2n), and stands for itself over R.
#include <cassert>

#include "integer/methods.hpp"
#include "integer/mont52/kernels.hpp"
#include "support/digits.hpp"
#include "support/division.hpp"

namespace pmns::detail {
namespace {

constexpr int kDigitBits = 52;

// A digit of a loose sum, less that of its quotient times n, is within 3 * 512 + 3 times 2^52.
constexpr Word kMaxLooseMagnitude = 512;

// R is at least 4n, and above any value of as many bytes as n.
int digits_for(const mpz_class& n) {
  const int bits = bit_length(n);
  return round_up(std::max(bits + 2, round_up(bits, 8)), kDigitBits) / kDigitBits;
}

class Mont52Backend final : public Backend {
 public:
  Mont52Backend(const mpz_class& n, const Features& features)
      : Backend(kMont52.spec, n, features),
        words_(round_up(digits_for(n), kLine)),
        kernels_(PMNS_IFMA_KERNELS_FOR(features, kMont52Kernels)[words_ / kLine - 1]),
        modulus_(number(limbs_in_place(n))),
        twice_modulus_(number(product(limbs_in_place(n), Limbs{2}))),
        unit_(number(Limbs{1})),
        top_digit_(bit_length(n) / kDigitBits),
        quotient_(divisor(), (top_digit_ - 1) * kDigitBits),
        system_{digits_for(n), -static_cast<std::uint64_t>(inverse_of_odd(limbs_in_place(n)[0])),
                modulus_.data(), twice_modulus_.data()} {
    // A product takes 4 multiplications for each digit and vector, and a scan reads a vector once.
    set_traits({.element_words = words_,
                .max_magnitude = kCountedTerms,
                .loose = {.max_magnitude = kMaxLooseMagnitude,
                          .kernels = PMNS_KERNELS_FOR(features, kDigitKernels).add_words,
                          .count = words_},
                .sqr_cost = 900,
                .quick = {.scan_cost = kMulCost / (4 * system_.digits) + 1}});
    radix_squared_ =
        number(divisor()(limbs_of_power_of_two(index(2 * kDigitBits * system_.digits))));
    Buffer one = element();
    kernels_.mul(one.data(), radix_squared_.data(), unit_.data(), system_);
    set_one(std::move(one));
  }

  void mul(Word* r, const Word* a, const Word* b) const override {
    assert(is_operand(a) && is_operand(b));
    kernels_.mul(r, a, b, system_);
  }

  void sqr(Word* r, const Word* a) const override {
    assert(is_operand(a));
    kernels_.sqr(r, a, system_);
  }

  [[nodiscard]] bool pairs_with(const Backend& other) const override {
    return kernels_.mul_pair != nullptr && &other.spec() == &spec() &&
           system_of(other).digits == system_.digits;
  }

  void mul_pair(const Operands& x, const Backend& other, const Operands& y,
                std::optional<Form> /*form*/) const override {
    (x.a == x.b && y.a == y.b ? kernels_.sqr_pair : kernels_.mul_pair)(
        {x.r, x.a, x.b, &system_}, {y.r, y.a, y.b, &system_of(other)});
  }

  void combine(Word* r, const Word* a, const Word* b, bool subtract) const override {
    assert(is_operand(a) && is_operand(b));
    kernels_.combine(r, a, b, subtract, system_);
  }

  // One less than the nearest quotient leaves from 0.49 n to 1.51 n.
  void settle(Word* r, const Word* a, Word /*magnitude*/) const override {
    const Word below = top_digit_ > 0 ? a[top_digit_ - 1] : 0;
    const Word q = quotient_((Int128{a[top_digit_]} << kDigitBits) + below) - 1;
    const Word* n = modulus_.data();
    Word carry = 0;
    for (int i = 0, words = words_; i < words; ++i) {
      carry += a[i] - q * n[i];
      r[i] = carry & ((Word{1} << kDigitBits) - 1);
      carry >>= kDigitBits;
    }
    assert(carry == 0 && is_operand(r));
  }

  void from_limbs(Word* r, Limbs x) const override {
    write_digits(r, x);
    kernels_.mul(r, r, radix_squared_.data(), system_);
  }

  // a / R is at most n.
  [[nodiscard]] Limbs to_limbs(const Word* a) const override {
    Buffer value = element();
    kernels_.mul(value.data(), a, unit_.data(), system_);
    DigitJoiner joiner(modulus_limbs(), kDigitBits);
    for (int i = 0; i < system_.digits; ++i) joiner.push(value.data()[i]);
    Limbs x = std::move(joiner).finish();
    const mp_limb_t* n = divisor().limbs().data();
    mpn_cnd_add_n(mpn_sub_n(x.data(), x.data(), n, std::ssize(x)), x.data(), x.data(), n,
                  std::ssize(x));
    return x;
  }

 private:
  static const Mont52System& system_of(const Backend& other) {
    return static_cast<const Mont52Backend&>(other).system_;
  }

  void write_digits(Word* digits, LimbSpan x) const {
    for (int i = 0; i < words_; ++i) {
      digits[i] = static_cast<Word>(bits_at(x, index(i * kDigitBits), kDigitBits));
    }
  }

  [[nodiscard]] Buffer number(LimbSpan x) const {
    Buffer digits(index(words_));
    write_digits(digits.data(), x);
    return digits;
  }

  // For assertions.
  [[nodiscard]] bool is_operand(const Word* a) const {
    using Downwards = std::reverse_iterator<const Word*>;
    const Word* limit = twice_modulus_.data();
    return std::all_of(a, a + words_, [](Word digit) { return digit >> kDigitBits == 0; }) &&
           std::lexicographical_compare(Downwards(a + words_), Downwards(a),
                                        Downwards(limit + words_), Downwards(limit));
  }

  int words_;
  const Mont52Kernels& kernels_;
  Buffer modulus_;
  Buffer twice_modulus_;
  Buffer unit_;    // the integer 1
  int top_digit_;  // of 2n
  NearQuotient quotient_;
  Buffer radix_squared_;
  Mont52System system_;
};

Attempt make_mont52(const mpz_class& n, const BackendOptions& options) {
  if (mpz_odd_p(n.get_mpz_t()) == 0) return {.obstacle = "needs an odd modulus"};
  if (!options.features.ifma && !options.tuning.emulate_ifma) {
    return {.obstacle =
                "needs AVX-512 IFMA, which this CPU lacks or the options or PMNS_ISA rule out"};
  }
  return {std::make_unique<Mont52Backend>(n, options.features)};
}

}  // namespace

const IntegerMethod kMont52 = {
    {Method::mont52, "mont52", Kind::integer, kMaxMont52Vectors* kLine* kDigitBits - 2},
    make_mont52};

}  // namespace pmns::detail
