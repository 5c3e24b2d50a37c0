#include "bench/contestants/baselines.hpp"
#include "bench/contestants/chain.hpp"
#include "bench/contestants/ifma_kernel.hpp"
#include "bench/contestants/limbs.hpp"
#include "simd/features.hpp"

namespace pmns::bench {
namespace {

constexpr std::size_t kNails = 64 - ifma::kDigitBits;

struct alignas(64) Vector {
  std::array<std::uint64_t, ifma::kLanes> digits;
};

using Digits = std::vector<Vector>;

std::size_t digits_of(const mpz_class& p) {
  return ifma::digits_for(mpz_sizeinbase(p.get_mpz_t(), 2));
}

class IfmaMontgomery {
 public:
  explicit IfmaMontgomery(const mpz_class& p)
      : p_(p),
        digits_(digits_of(p)),
        radix_(mpz_class(1) << (ifma::kDigitBits * digits_)),
        p_digits_(split(p)),
        negated_inverse_(negated_inverse(p)),
        kernel_(ifma::kernel_for(digits_)) {}

  [[nodiscard]] Digits from_integer(const mpz_class& x) const { return split(x * radix_ % p_); }

  [[nodiscard]] mpz_class to_integer(Digits a) const {
    mul(a, a, split(1));
    mpz_class x;
    mpz_import(x.get_mpz_t(), digits_, -1, sizeof(std::uint64_t), 0, kNails, a.data());
    return x % p_;
  }

  void mul(Digits& r, const Digits& a, const Digits& b) const {
    kernel_(r[0].digits.data(), a[0].digits.data(), b[0].digits.data(),
            {p_digits_[0].digits.data(), negated_inverse_, digits_});
  }

  void sqr(Digits& r, const Digits& a) const { mul(r, a, a); }

 private:
  [[nodiscard]] Digits split(const mpz_class& x) const {
    Digits a(ifma::vectors_for(digits_));
    mpz_export(a.data(), nullptr, -1, sizeof(std::uint64_t), 0, kNails, x.get_mpz_t());
    return a;
  }

  mpz_class p_;
  std::size_t digits_;
  mpz_class radix_;
  Digits p_digits_;
  std::uint64_t negated_inverse_;
  ifma::Kernel kernel_;
};

}  // namespace

std::unique_ptr<Contestant> ifma_montgomery(const Operands& operands) {
  return arithmetic_chain(IfmaMontgomery(operands.modulus), operands);
}

std::string ifma_obstacle(const mpz_class& modulus) {
  if (detail::bit_length(modulus) > kMaxModulusBits) {
    return "reaches " + std::to_string(kMaxModulusBits) + " bits";
  }
  if (ifma::kernel_for(digits_of(modulus)) == nullptr) return "this CPU has no AVX-512 IFMA";
  return detail::usable_isa() == Isa::avx512 ? "" : "PMNS_ISA rules out AVX-512";
}

}  // namespace pmns::bench
