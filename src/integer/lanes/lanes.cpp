// A number is a vector for each digit, and an element stands for itself over R. A lane that has no
// modulus computes with zeros.
#include "integer/lanes/lanes.hpp"

#include "support/digits.hpp"

namespace pmns::detail {
namespace {

constexpr int kIfmaDigitBits = 52;
constexpr int kWidestDoubleDigit = 24;
constexpr MethodSpec kLanesSpec{Method::automatic, "lanes", Kind::integer, kMaxLaneBits};

class LaneBackend final : public Backend {
 public:
  LaneBackend(const LaneShape& shape, PerLane moduli, const Features& features)
      : Backend(kLanesSpec, moduli, features), shape_(shape), width_(index(shape.kernels.lanes)) {
    // A product takes about 3 digits^2 vector operations, and reading a factor `digits`.
    set_traits({.element_words = round_up(shape.digits() * shape.kernels.lanes, kLine),
                .interleave = shape.kernels.lanes,
                .sqr_cost = 800,
                .quick = {.scan_cost = kMulCost / (3 * shape.digits()) + 1}});
    modulus_ = unit_ = radix_squared_ = element();
    const std::size_t radix_bits = index(shape.digits() * shape.digit_bits);
    Limbs square;
    for (std::size_t lane = 0; lane < lanes(); ++lane) {
      const LimbSpan n = moduli[lane];
      const std::int64_t factor = lane_factor(n[0], shape.digit_bits);
      negated_inverse_.data()[lane] = factor;
      write(modulus_, lane,
            shape.kernels.doubles ? one_above_multiple(n, factor, radix_bits) : limbs_of(n));
      unit_.data()[lane] = shape.kernels.doubles ? std::bit_cast<Word>(1.0) : 1;
      if (lane == 0 || n.data() != moduli[lane - 1].data()) {
        square = divisor(lane)(limbs_of_power_of_two(2 * radix_bits));
      }
      write(radix_squared_, lane, square);
    }
    system_ = {shape.blocks, shape.digits(), shape.digit_bits, modulus_.data(),
               negated_inverse_.data()};
    Buffer one = element();
    mul(one.data(), radix_squared_.data(), unit_.data());
    set_one(std::move(one));
  }

  void mul(Word* r, const Word* a, const Word* b) const override {
    kernels_.mul(r, a, b, &system_);
  }
  void sqr(Word* r, const Word* a) const override { kernels_.sqr(r, a, a, &system_); }
  [[nodiscard]] DirectKernels direct() const override { return kernels_; }

  void from_limbs(Word* r, Limbs x) const override {
    Buffer plain = element();
    for (std::size_t lane = 0; lane < lanes(); ++lane) {
      write(plain, lane, LimbSpan(&x[lane * modulus_limbs()], modulus_limbs()));
    }
    mul(r, plain.data(), radix_squared_.data());
  }

  // a / R is within 2^32 n, so that much makes it positive.
  [[nodiscard]] Limbs to_limbs(const Word* a) const override {
    Buffer plain = element();
    mul(plain.data(), a, unit_.data());
    Limbs all(lanes() * modulus_limbs());
    for (std::size_t lane = 0; lane < lanes(); ++lane) {
      const Limbs& n = divisor(lane).limbs();
      DigitJoiner joiner(n.size() + 1, shape_.digit_bits);
      for (std::size_t i = 0; i < index(shape_.digits()); ++i) {
        const Word digit = plain.data()[i * width_ + lane];
        joiner.push(shape_.kernels.doubles ? static_cast<Word>(std::bit_cast<double>(digit))
                                           : digit);
      }
      Limbs x = std::move(joiner).finish();
      x.back() += mpn_addmul_1(x.data(), n.data(), std::ssize(n), mp_limb_t{1} << 32);
      divisor(lane).reduce(x);
      std::copy_n(x.begin(), n.size(), &all[lane * modulus_limbs()]);
    }
    return all;
  }

 private:
  // factor * n + 1 in two's complement. A negative factor's limb is 2^64 too large.
  static Limbs one_above_multiple(LimbSpan n, std::int64_t factor, std::size_t bits) {
    Limbs x = slice(n, 0, bits + 64);
    Limbs multiple(x.size() + 1);
    multiple[0] = 1;
    mpn_addmul_1(multiple.data(), x.data(), std::ssize(x), static_cast<mp_limb_t>(factor));
    mpn_cnd_sub_n(factor < 0 ? 1 : 0, &multiple[1], &multiple[1], x.data(), std::ssize(x));
    return multiple;
  }

  void write(Buffer& number, std::size_t lane, LimbSpan x) const {
    BalancedDigits balanced(x, shape_.digit_bits);
    for (std::size_t i = 0; i < index(shape_.digits()); ++i) {
      number.data()[i * width_ + lane] =
          shape_.kernels.doubles
              ? std::bit_cast<Word>(static_cast<double>(balanced.next()))
              : static_cast<Word>(bits_at(x, i * kIfmaDigitBits, kIfmaDigitBits));
    }
  }

  LaneShape shape_;
  std::size_t width_;
  DirectKernels kernels_{shape_.blocks == 1 ? shape_.tile->mul_of_one_block : shape_.tile->mul,
                         shape_.tile->sqr, nullptr, &system_};
  Buffer modulus_;
  Buffer negated_inverse_{kLine};
  Buffer unit_;  // the integer 1
  Buffer radix_squared_;
  LaneSystem system_{};
};

}  // namespace

const LaneKernels& lane_kernels(const Features& features) {
  return features.ifma ? PMNS_IFMA_KERNELS_FOR(features, kIfmaLaneKernels)
                       : PMNS_KERNELS_FOR(features, kDoubleLaneKernels);
}

LaneShape lane_shape(const LaneKernels& kernels, int bits) {
  for (int digit_bits = kernels.doubles ? kWidestDoubleDigit : kIfmaDigitBits;; --digit_bits) {
    const int least = divide_up(bits + 2 + (kernels.doubles ? digit_bits - 1 : 0), digit_bits);
    const LaneTile* tile = std::ranges::min_element(
        kernels.tiles, {}, [&](const LaneTile& t) { return round_up(least, t.block); });
    const LaneShape shape{kernels, tile, divide_up(least, tile->block), digit_bits};
    if (shape.is_exact()) return shape;
  }
}

// A column has two terms for each digit on doubles and four on IFMA, and the carry is one more.
bool LaneShape::is_exact() const {
  return kernels.doubles ? 2 * digits() + 1 <= Word{1} << (53 - 2 * (digit_bits - 1))
                         : 4 * digits() + 2 <= 1 << (64 - kIfmaDigitBits);
}

std::int64_t lane_factor(mp_limb_t low_limb_of_n, int digit_bits) {
  const auto inverse = static_cast<std::uint64_t>(inverse_of_odd(low_limb_of_n));
  return static_cast<std::int64_t>(-inverse << (64 - digit_bits)) >> (64 - digit_bits);
}

std::unique_ptr<Backend> lane_backend(const LaneShape& shape, PerLane moduli,
                                      const Features& features) {
  return std::make_unique<LaneBackend>(shape, moduli, features);
}

std::unique_ptr<Backend> lane_backend(PerLane moduli, const Features& features) {
  int bits = 0;
  for (const LimbSpan n : moduli) bits = std::max(bits, bit_length(n));
  return lane_backend(lane_shape(lane_kernels(features), bits), moduli, features);
}

}  // namespace pmns::detail
