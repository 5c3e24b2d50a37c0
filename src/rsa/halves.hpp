// The work of an RSA key modulo its primes, and the check of that work. All of it takes constant
// time, but for whether a check fails.
#pragma once
#include "algorithms/products.hpp"
#include "algorithms/windows.hpp"
#include "math/gcd.hpp"

namespace pmns::detail {

/// Near the square root of an exponent's length, and a multiple of the usual windows. A sum of
/// blocks has at most 11 more bits.
inline constexpr std::size_t kRsaBlockBits = 30;

/// What a key holds for one prime.
struct RsaHalf {
  RsaHalf(std::unique_ptr<const Backend> arithmetic, bool lanes, const mpz_class& d)
      : backend(std::move(arithmetic)), may_use_lanes(lanes) {
    Limbs order = prime();
    order[0] ^= 1;
    exponent = Divisor(order)(d);
    auto [inverse, exists] = invert_modulo(exponent, order);
    if (sgn(d) <= 0 || !reveal(exists)) {
      refuse("d is not an RSA private exponent: it must be positive and prime to (p-1)(q-1)");
    }
    inverse_exponent = std::move(inverse);
    for (std::size_t bit = 0; bit < 64 * exponent.size(); bit += kRsaBlockBits) {
      sum_of_blocks[0] += bits_at(exponent, bit, kRsaBlockBits);
    }
  }

  [[nodiscard]] const Limbs& prime() const { return backend->divisor().limbs(); }

  std::unique_ptr<const Backend> backend;
  bool may_use_lanes;
  Limbs exponent;
  /// 1 / d modulo the prime less 1. The two halves agree on it if that is the public exponent.
  Limbs inverse_exponent;
  Limbs sum_of_blocks{0};
};

/// x^d in each lane of a back end, with what it takes to check that later.
class CheckedPowers {
 public:
  /// The check is by the public exponent e, or if that is 0, by that of Gerbicz and Li. No modulus
  /// has over `bits` bits.
  CheckedPowers(const Backend& backend, PerLane x, std::vector<LimbSpan> exponents,
                std::vector<LimbSpan> sums_of_blocks, const mpz_class& e, std::size_t bits)
      : backend_(backend),
        e_(e),
        bits_(bits),
        exponents_(std::move(exponents)),
        sums_(std::move(sums_of_blocks)),
        y_(backend.element(x)),
        windows_(std::make_unique<FixedWindows>(backend, y_.data(), bits)) {
    if (e != 0) return;
    right_ = has_values(y_, x);
    before_ = after_ = backend.copy_of(backend.one());
  }

  /// Does the work of one, or of two of as many bits on back ends that pair.
  static void raise(std::initializer_list<CheckedPowers*> all) {
    std::vector<FixedWindows::Run> runs;
    for (CheckedPowers* one : all)
      runs.push_back({one->windows_.get(), one->y_.data(), one->exponents_});
    const CheckedPowers& any = **all.begin();
    if (any.e_ != 0) return FixedWindows::advance(runs, 0, any.bits_, true);
    // A block E of L bits takes y to y^(2^L) x^E. So if A is the product of y before each block,
    // the product of y after each is B = A^(2^L) x^(the sum of the blocks). As y starts at 1, that
    // is A times the result.
    std::size_t first = (any.bits_ - 1) / kRsaBlockBits * kRsaBlockBits;
    FixedWindows::advance(runs, first, any.bits_, true);
    for (; first > 0; first -= kRsaBlockBits) {
      for (CheckedPowers* one : all)
        one->backend_.mul(one->before_.data(), one->before_.data(), one->y_.data());
      FixedWindows::advance(runs, first - kRsaBlockBits, first, false);
    }
    for (CheckedPowers* one : all) {
      Word* after = one->after_.data();
      one->windows_->advance(after, one->sums_, kRsaBlockBits, kRsaBlockBits + 11, true);
      one->backend_.mul(after, after, one->before_.data());
      one->windows_->advance(after, one->sums_, 0, kRsaBlockBits, false);
    }
  }

  /// Frees the table, which the check does not need.
  [[nodiscard]] std::vector<Limbs> values() {
    windows_.reset();
    return backend_.values(y_.data());
  }

  /// Whether each result is x^d modulo its lane's prime.
  [[nodiscard]] Mask vouch_for(PerLane results, PerLane x) const {
    Buffer y = backend_.element(results);
    if (e_ != 0) {
      power_vartime(backend_, y.data(), y.data(), e_);
      return has_values(y, x);
    }
    backend_.mul(y.data(), y.data(), before_.data());
    const std::vector<Limbs> after = backend_.values(after_.data());
    Mask right = right_ & has_values(y, spans_of(after));
    // Zeros would satisfy any product, so they are right only where x is zero.
    for (std::size_t lane = 0; lane < x.size(); ++lane) {
      const Divisor& modulo = backend_.divisor(lane);
      const Mask zero = zero_mask(modulo(x[lane]));
      right &= (zero & zero_mask(modulo(results[lane]))) | (~zero & ~zero_mask(after[lane]));
    }
    return right;
  }

 private:
  [[nodiscard]] Mask has_values(const Buffer& a, PerLane x) const {
    Mask equal = ~Mask{0};
    for (std::size_t lane = 0; const Limbs& value : backend_.values(a.data())) {
      equal &= equal_mask(value, backend_.divisor(lane)(x[lane]));
      ++lane;
    }
    return equal;
  }

  const Backend& backend_;
  const mpz_class& e_;
  std::size_t bits_;
  std::vector<LimbSpan> exponents_;
  std::vector<LimbSpan> sums_;
  Buffer y_;
  std::unique_ptr<FixedWindows> windows_;
  Buffer before_;
  Buffer after_;
  Mask right_ = 0;  ///< x came in as it should.
};

}  // namespace pmns::detail
