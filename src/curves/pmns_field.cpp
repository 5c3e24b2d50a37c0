// A PMNS of one-word coefficients. An element of magnitude M has |A| <= M (rho - 1), as in
// docs/bounds.md, so a budget of 36 is delta = 5.
#include <array>
#include <pmns/error.hpp>
#include <utility>

#include "curves/coding.hpp"
#include "curves/pmns_products.hpp"
#include "curves/tables.hpp"
#include "math/lattice.hpp"
#include "red64/scalar.hpp"
#include "simd/buffer.hpp"
#include "support/format.hpp"

namespace pmns::detail::curves {
namespace {

static_assert(kWeierstrassBudget <= (kCurveDelta + 1) * (kCurveDelta + 1) &&
              kMaxMagnitude <= 2 * (kCurveDelta + 1) &&
              round_up(kMaxScalarDegree, kLine) <= kMaxRecordWords);

template <int Size>
struct PmnsField : OneLane<Size> {
  static constexpr int kCapacity = Size != 0 ? Size : kMaxRecordWords;

  static const PmnsProducts& products(const Context& c) {
    return *static_cast<const PmnsProducts*>(c.modulus);
  }

  // Only the first operand may pass alpha.
  template <int A, int B>
  static void mul(const Context& c, Word* r, const Word* a, const Word* b) {
    products(c).kernels.mul(r, A < B ? b : a, A < B ? a : b, products(c).system.get());
  }
  template <int A>
  static void sqr(const Context& c, Word* r, const Word* a) {
    products(c).kernels.sqr(r, a, a, products(c).system.get());
  }
  static void combine(const Context& c, Word* r, const Word* a, const Word* b, bool subtract) {
    if constexpr (Size != 0) {
      combine_words<Size>(r, a, b, subtract);
    } else {
      products(c).kernels.combine(r, a, b, subtract);
    }
  }
  static void add(const Context& c, Word* r, const Word* a, const Word* b) {
    combine(c, r, a, b, false);
  }
  template <int B>
  static void sub(const Context& c, Word* r, const Word* a, const Word* b) {
    combine(c, r, a, b, true);
  }
};

// The additions weigh most beside the shortest products, so those have formulas of their own.
constexpr Kernels kShortKernels = kernels_of<PmnsField<kShortDegree>>();
constexpr Kernels kPmnsKernels = kernels_of<PmnsField<0>>();

using Coefficients = std::array<Word, kMaxRecordWords>;

Coefficients power_of_two_in(const System& system, int exponent) {
  Coefficients words{};
  const Zeros zeros = system.basis.empty() ? Zeros::rotations : Zeros::basis;
  std::ranges::transform(represent_power_of_two(system, zeros, exponent), words.begin(),
                         [](const mpz_class& x) { return x.get_si(); });
  return words;
}

class PmnsCoding final : public Coding {
 public:
  PmnsCoding(const System& system, int n, const PmnsProducts& products)
      : Coding(system.modulus, products.words == kShortDegree ? kShortKernels : kPmnsKernels,
               {.modulus = &products_,
                .size = products.words,
                .constants = nullptr,
                .shape = Shape::general},
               products.words, formatted("PMNS, n = {}", n)),
        products_(products),
        digit_bits_(index(bit_length(system.rho) - 1)),
        radix_(power_of_two_in(system, 64 + static_cast<int>(digit_bits_))),
        phi_squared_(power_of_two_in(system, 128)) {
    const mpz_class& p = system.modulus;
    mpz_class weight = power_mod(2, 64 * (p - 2), p);
    mpz_class total;
    for (int i = 0; i < n; ++i) {
      weights_.push_back(limbs_of(weight, limbs()));
      total += weight;
      weight = modulo(weight * system.gamma, p);
    }
    unbias_ = limbs_of(modulo(-total << 63, p), limbs() + 2);
  }

  // Horner's rule on digits below rho, and then the factor phi.
  void encode(Word* record, std::span<const mp_limb_t> x) const override {
    const auto digit = [&](std::size_t i) {
      return static_cast<Word>(bits_at(x, i * digit_bits_, digit_bits_));
    };
    std::size_t place = index(bit_length(modulus()) - 1) / digit_bits_;
    Coefficients sum{digit(place)};
    while (place-- > 0) {
      mul(sum.data(), sum.data(), radix_.data());
      sum[0] += digit(place);
    }
    mul(record, sum.data(), phi_squared_.data());
  }

  // Evaluates at gamma, with 2^63 added to each coefficient so that none is negative.
  void decode(std::span<mp_limb_t> x, const Word* record) const override {
    Limbs sum = unbias_;
    Uint128 top = 0;
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      top += mpn_addmul_1(sum.data(), weights_[i].data(), static_cast<mp_size_t>(limbs()),
                          static_cast<mp_limb_t>(record[i]) ^ mp_limb_t{1} << 63);
    }
    sum[limbs()] = static_cast<mp_limb_t>(top);
    sum[limbs() + 1] = static_cast<mp_limb_t>(top >> 64);
    std::ranges::copy(reduced(sum, modulus()), x.begin());
  }

 private:
  PmnsProducts products_;
  std::size_t digit_bits_;
  Coefficients radix_;
  Coefficients phi_squared_;
  std::vector<Limbs> weights_;  // gamma^i / phi
  Limbs unbias_;
};

}  // namespace

SharedCoding pmns_coding(const Parameters& parameters, const Features& features) {
  const System& system = parameters.system();
  const int n = parameters.n();
  if (system.method != Method::red64 && system.method != Method::toeplitz) {
    throw Error(formatted("a curve takes red64 or toeplitz, not {}", to_string(system.method)));
  }
  if (n > kMaxScalarDegree) {
    throw Error(formatted("a curve takes n of at most {}, not {}", kMaxScalarDegree, n));
  }
  if (system.delta < kCurveDelta) {
    throw Error(formatted("a curve needs delta of at least {}, not {}", kCurveDelta, system.delta));
  }
  return std::make_shared<PmnsCoding>(system, n, pmns_products(system, features));
}

}  // namespace pmns::detail::curves
