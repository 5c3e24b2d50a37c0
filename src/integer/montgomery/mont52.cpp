// Montgomery's multiplication in radix 2^52 on AVX-512 IFMA, for odd moduli.
#include <cassert>

#include "integer/montgomery/digit_backend.hpp"
#include "integer/montgomery/kernels.hpp"

namespace pmns::detail {
namespace {

constexpr int kDigitBits = 52;

// R is at least 4n, and above any value of as many bytes as n.
int digits_for(const mpz_class& n) {
  const int bits = bit_length(n);
  return round_up(std::max(bits + 2, round_up(bits, 8)), kDigitBits) / kDigitBits;
}

class Mont52Backend final : public DigitBackend {
 public:
  Mont52Backend(const mpz_class& n, const Features& features)
      : DigitBackend(kMont52.spec, n, features, {kDigitBits, digits_for(n), 1, 2}),
        kernels_(PMNS_IFMA_KERNELS_FOR(features, kMont52Kernels)[words() / kLine - 1]),
        twice_modulus_(number(product(limbs_in_place(n), Limbs{2}))),
        system_{digits_for(n), -static_cast<std::uint64_t>(inverse_of_odd(limbs_in_place(n)[0])),
                modulus_digits(), twice_modulus_.data()} {
    // A product takes 4 multiplications for each digit and vector, and a scan reads a vector once.
    const FactorTraits factor{.scan_cost = kMulCost / (4 * system_.digits) + 1};
    set_costs(900, factor, factor);
  }

  void mul(Word* r, const Word* a, const Word* b) const override {
    kernels_.mul(r, a, b, system_);
    assert(is_operand(r));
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

  void settle(Word* r, const Word* a, Word /*magnitude*/) const override {
    const Word q = settling_quotient(a);
    const Word* n = modulus_digits();
    Word carry = 0;
    for (int i = 0, end = words(); i < end; ++i) {
      carry += a[i] - q * n[i];
      r[i] = carry & ((Word{1} << kDigitBits) - 1);
      carry >>= kDigitBits;
    }
    assert(carry == 0 && is_operand(r));
  }

 private:
  static const Mont52System& system_of(const Backend& other) {
    return static_cast<const Mont52Backend&>(other).system_;
  }

  const Mont52Kernels& kernels_;
  Buffer twice_modulus_;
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
