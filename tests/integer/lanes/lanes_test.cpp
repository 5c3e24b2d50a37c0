#include "integer/lanes/lanes.hpp"

#include <set>

#include "algorithms/windows.hpp"
#include "math/polynomial.hpp"
#include "powm/powm.hpp"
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

Polynomial lane_powers(const LaneKernels& kernels, int bits, const Polynomial& bases,
                       const Polynomial& exponents, const Polynomial& moduli) {
  const auto spans = [](const Polynomial& values) {
    std::vector<LimbSpan> all(values.size());
    std::ranges::transform(values, all.begin(),
                           [](const mpz_class& x) { return limbs_in_place(x); });
    return all;
  };
  const auto lanes = lane_backend(lane_shape(kernels, bits), spans(moduli), usable_features());
  Buffer x = lanes->element(spans(bases));
  power(*lanes, x.data(), x.data(), spans(exponents), index(bit_length(max_norm(exponents))));
  Polynomial results;
  for (const Limbs& value : lanes->values(x.data())) results.push_back(integer_of(value));
  return results;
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
      const LaneShape shape = lane_shape(*kernels, bits), next = lane_shape(*kernels, bits + 1);
      ASSERT_TRUE(shape.is_exact());
      if (bits < kMaxLaneBits && next.digits() == shape.digits() &&
          next.digit_bits == shape.digit_bits)
        continue;
      if (++shapes > 6 && kernels == &emulated::kIfmaLaneKernels) break;  // It is slow.
      if (shapes > 14 && shapes % 8 != 0 && bits < kMaxLaneBits) continue;

      // The stored form of the first base has extreme digits, as has the modulus.
      const int b = shape.digit_bits;
      const mpz_class extreme = power_of_two(kernels->doubles ? b - 1 : b) - 1;
      const Polynomial moduli{repeated(extreme, b, bits) | power_of_two(bits - 1),
                              power_of_two(bits) - 1, random_below(power_of_two(bits)) | 1, 1};
      const mpz_class exponent = 0xfe75;
      Polynomial bases;
      Polynomial each;
      for (std::size_t lane = 0; lane < index(std::min(kernels->lanes, 5)); ++lane) {
        const mpz_class& n = moduli[lane % 4];
        const mpz_class over_radix = power_mod(2, -b * shape.digits(), n);
        bases.push_back(lane < 2 ? mpz_class((n - 1) * over_radix) : random_below(n * n));
        each.push_back(n);
      }
      const Polynomial results =
          lane_powers(*kernels, bits, bases, Polynomial(each.size(), exponent), each);
      for (std::size_t lane = 0; lane < each.size(); ++lane) {
        ASSERT_EQ(results[lane], power_mod(bases[lane], exponent, each[lane]))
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
    const Polynomial some(exponents.begin(), exponents.begin() + kernels->lanes);
    const Polynomial results =
        lane_powers(*kernels, 200, Polynomial(some.size(), 5), some, Polynomial(some.size(), n));
    for (std::size_t lane = 0; lane < some.size(); ++lane) {
      EXPECT_EQ(results[lane], power_mod(5, some[lane], n));
    }
  }
}

struct PowerSize {
  std::size_t modulus_limbs, exponent_limbs;
  bool may_use_lanes = true;
};

std::vector<std::size_t> group_sizes(const std::vector<PowerSize>& sizes, int threads) {
  const Limbs ones(1000, ~mp_limb_t{0});
  std::vector<Power> powers(sizes.size());
  std::ranges::transform(sizes, powers.begin(), [&](const PowerSize& size) {
    return Power{
        {ones.data(), size.modulus_limbs}, {ones.data(), size.exponent_limbs}, size.may_use_lanes};
  });
  const PowerGroups groups(powers, {.avx2 = true, .avx512 = true, .ifma = true}, Kind::integer,
                           threads);
  std::vector<std::size_t> counts(groups.count());
  groups.for_each([&](std::size_t k, PowerGroups::Group group) { counts[k] = group.size(); });
  return counts;
}

bool pow_batch_uses_lanes(const Field& field, std::size_t count) {
  std::vector x(count, field.one());
  return test::tally_of([&] { field.pow_batch(x, x, Polynomial(count, 3)); })
      .arithmetics.contains("lanes");
}

TEST(Lanes, TakeOnlyTheGroupsThatWin) {
  if (lane_kernels({.ifma = true}).lanes != 8) GTEST_SKIP() << "these plans are for x86-64";
  using testing::ElementsAre;
  const PowerSize usual{16, 16};
  EXPECT_THAT(group_sizes({}, 1), ElementsAre());
  EXPECT_THAT(group_sizes(std::vector(18, usual), 1), ElementsAre(8, 8, 1, 1));
  EXPECT_THAT(group_sizes(std::vector(12, usual), 2), ElementsAre(6, 6));
  EXPECT_THAT(group_sizes(std::vector(2, PowerSize{16, 16, false}), 1), ElementsAre(1, 1));
  std::vector mixed(8, usual);
  mixed.push_back({16, 1000});
  mixed.push_back({64, 16});
  EXPECT_THAT(group_sizes(mixed, 1), ElementsAre(1, 1, 8));
}

TEST(Lanes, ServeMixedBatches) {
  Polynomial bases;
  Polynomial exponents;
  Polynomial moduli;
  for (int i = 0; i < 61; ++i) {
    const mpz_class n = random_below(power_of_two(i % 3 == 0 ? 1024 : 190 + i)) | 1;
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
  const mpz_class p = named_prime("p256");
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
