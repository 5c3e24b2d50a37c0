#include "lanes/lanes.hpp"

#include <set>

#include "field/lane_batch.hpp"
#include "simd/buffer.hpp"
#include "tests/support.hpp"

namespace pmns::detail {
namespace {

using test::random_below;

// Those of each instruction set, and of IFMA, which is emulated too.
std::set<const LaneKernels*> all_kernels() {
  std::set kernels{&emulated::kIfmaLaneKernels, &lane_kernels(usable_features())};
  for (const Isa isa : test::isas()) {
    Features features = usable_features(isa);
    features.ifma = false;
    kernels.insert(&lane_kernels(features));
  }
  return kernels;
}

// Every digit of `bits` bits is `digit`.
mpz_class repeated(const mpz_class& digit, int digit_bits, int bits) {
  return digit * (power_of_two(round_up(bits, digit_bits)) - 1) / (power_of_two(digit_bits) - 1) %
         power_of_two(bits);
}

// The largest size of each shape has the fullest columns, and the least room in R.
TEST(Lanes, AreExactAtTheLimitOfEachShape) {
  for (const LaneKernels* kernels : all_kernels()) {
    for (int bits = 2, shapes = 0; bits <= kMaxLaneBits; ++bits) {
      const LaneShape shape(*kernels, bits);
      ASSERT_TRUE(shape.is_exact(bits));
      if (bits < kMaxLaneBits && shape.is_exact(bits + 1)) continue;
      if (++shapes > 6 && kernels == &emulated::kIfmaLaneKernels) break;  // It is slow.
      if (shapes > 14 && shapes % 8 != 0 && bits < kMaxLaneBits) continue;

      // The stored form of the first base has extreme digits, as has the modulus.
      const int b = shape.digit_bits;
      const mpz_class extreme = power_of_two(shape.doubles ? b - 1 : b) - 1;
      const Polynomial moduli{repeated(extreme, b, bits) | power_of_two(bits - 1),
                              power_of_two(bits) - 1, random_below(power_of_two(bits)) | 1, 1};
      const mpz_class exponent = 0xfe75;
      Polynomial bases;
      std::vector<LanePower> powers;
      for (std::size_t lane = 0; lane < index(std::min(kernels->lanes, 5)); ++lane) {
        const mpz_class& n = moduli[lane % 4];
        const mpz_class over_radix = power_mod(2, -b * shape.digits(), n);
        bases.push_back(lane < 2 ? mpz_class((n - 1) * over_radix) : random_below(n * n));
        powers.push_back({limbs_of(bases[lane], mpz_size(bases[lane].get_mpz_t())),
                          limbs_in_place(exponent), &n});
      }
      const std::vector<Limbs> results = lane_powers(*kernels, powers);
      for (std::size_t lane = 0; lane < powers.size(); ++lane) {
        ASSERT_EQ(integer_of(results[lane]), power_mod(bases[lane], exponent, moduli[lane % 4]))
            << bits << " bits, lane " << lane << " of " << kernels->lanes << ", digits of " << b;
      }
    }
  }
}

TEST(Lanes, GiveEachLaneItsOwnExponent) {
  const mpz_class n = random_below(power_of_two(200)) | 1;
  const Polynomial exponents{
      random_below(power_of_two(1500)), 0, 1, power_of_two(64), 2, 3, n, n * n};
  for (const LaneKernels* kernels : all_kernels()) {
    std::vector<LanePower> powers(index(kernels->lanes));
    for (std::size_t lane = 0; lane < powers.size(); ++lane) {
      powers[lane] = {{lane + 5}, limbs_in_place(exponents[lane]), &n};
    }
    const std::vector<Limbs> results = lane_powers(*kernels, powers);
    for (std::size_t lane = 0; lane < powers.size(); ++lane) {
      EXPECT_EQ(integer_of(results[lane]), power_mod(lane + 5, exponents[lane], n));
    }
  }
}

std::vector<std::size_t> group_sizes(const std::vector<PowerSize>& sizes, int threads) {
  const PowerGroups groups(sizes, {.avx2 = true, .avx512 = true, .ifma = true}, Kind::integer,
                           threads);
  std::vector<std::size_t> counts;
  counts.reserve(groups.count());
  for (std::size_t k = 0; k < groups.count(); ++k) counts.push_back(groups.group(k).size());
  return counts;
}

TEST(Lanes, TakeOnlyTheGroupsThatWin) {
  if (lane_kernels({.ifma = true}).lanes != 8) GTEST_SKIP() << "these plans are for x86-64";
  using testing::ElementsAre;
  const PowerSize usual{1024, 16};
  EXPECT_THAT(group_sizes({}, 1), ElementsAre());
  EXPECT_THAT(group_sizes(std::vector(18, usual), 1), ElementsAre(8, 8, 1, 1));
  EXPECT_THAT(group_sizes(std::vector(12, usual), 2), ElementsAre(6, 6));
  EXPECT_THAT(group_sizes(std::vector(2, PowerSize{0, 16}), 1), ElementsAre(1, 1));
  std::vector mixed(8, usual);
  mixed.push_back({1024, 1000});
  mixed.push_back({4096, 16});
  EXPECT_THAT(group_sizes(mixed, 1), ElementsAre(1, 1, 8));
}

TEST(Lanes, ServeMixedBatches) {
  Polynomial bases;
  Polynomial exponents;
  Polynomial moduli;
  for (int i = 0; i < 61; ++i) {
    const mpz_class n = random_below(power_of_two(i % 3 == 0 ? 1024 : 500 + i)) | 1;
    moduli.push_back(i % 11 == 0 ? mpz_class(2 * n) : i % 5 == 0 ? mpz_class(-n) : n);
    bases.push_back(i % 7 == 0 ? mpz_class(-1) : random_below(n * 9) - n);
    exponents.push_back(random_below(power_of_two(200)) * (i % 7 == 0 ? -1 : 1));
  }
  for (const int threads : {1, 2, 5}) {
    const Polynomial results = powm_batch(bases, exponents, moduli, threads);
    for (std::size_t i = 0; i < results.size(); ++i) {
      EXPECT_EQ(results[i], power_mod(bases[i], exponents[i], moduli[i])) << i;
    }
  }
}

TEST(Lanes, ServeAFieldUnlessItsMethodWasNamed) {
  if (test::isas().size() == 1) GTEST_SKIP() << "lanes win only with AVX2 or more";
  const mpz_class p = named_prime("modp768");
  EXPECT_FALSE(pow_batch_uses_lanes(Field(p, {.method = Method::twin}), 16));
  EXPECT_FALSE(pow_batch_uses_lanes(Field(generate(p, {.method = Method::toeplitz})), 16));
  EXPECT_TRUE(pow_batch_uses_lanes(Field(p), 16));
  for (const Field& field : {Field(p), Field(generate(p), {.threads = 2})}) {
    Polynomial exponents;
    std::vector<Element> x;
    for (int i = 0; i < 19; ++i) {
      exponents.push_back(random_below(p) - p / 4);
      x.push_back(field.from_integer(i + 2));
    }
    field.pow_batch(x, x, exponents);
    for (std::size_t i = 0; i < x.size(); ++i) {
      EXPECT_EQ(field.to_integer(x[i]), power_mod(i + 2, exponents[i], p));
    }
  }
}

}  // namespace
}  // namespace pmns::detail
