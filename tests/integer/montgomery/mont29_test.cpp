// The kernels of every size, on operands at the bounds of docs/internals/integer.md.
#include "integer/montgomery/kernels.hpp"
#include "parameters/registry.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

class Mont29 : public EachIsa {
 protected:
  using Buffer = detail::Buffer;
  static constexpr detail::Word kLargestDigit = (1 << 29) + (1 << 13) - 1;

  void take(const mpz_class& n) {
    const detail::Features features = detail::usable_features(GetParam());
    n_ = n;
    backend_ = detail::integer_backend(n, Method::mont29, {features});
    lanes_ = features.avx512 ? 8 : 4;
    vectors_ = std::max(detail::divide_up(detail::bit_length(n) + 4, 29 * lanes_), 2);
  }

  [[nodiscard]] int digits() const { return lanes_ * vectors_; }
  [[nodiscard]] int slot(int i) const { return i % vectors_ * lanes_ + i / vectors_; }

  // x in the largest digits that there are, from the lowest up to `swollen`, as far as x allows.
  [[nodiscard]] Buffer operand(mpz_class x, int swollen) const {
    Buffer a = backend_->element();
    for (int i = 0; i < digits(); ++i) {
      const mpz_class digit =
          i < swollen && x >= kLargestDigit ? mpz_class(kLargestDigit) : x % (1 << 29);
      a.data()[slot(i)] = digit.get_si();
      x = (x - digit) >> 29;
    }
    return a;
  }

  [[nodiscard]] mpz_class integer(const Buffer& a) const {
    mpz_class x;
    for (int i = digits(); i-- > 0;) {
      EXPECT_THAT(a.data()[slot(i)], testing::AllOf(testing::Ge(0), testing::Le(kLargestDigit)));
      x = (x << 29) + a.data()[slot(i)];
    }
    EXPECT_LT(x, 3 * n_);
    return x;
  }

  void check(const Buffer& a, const Buffer& b) const {
    const mpz_class x = integer(a), y = integer(b), radix = detail::power_of_two(29 * digits());
    Buffer r = backend_->element(), factor = r;
    backend_->mul(r.data(), a.data(), b.data());
    EXPECT_EQ((integer(r) * radix - x * y) % n_, 0);
    backend_->prepare(factor.data(), b.data(), detail::Form::compact);
    backend_->mul_prepared(r.data(), a.data(), factor.data(), detail::Form::compact);
    EXPECT_EQ((integer(r) * radix - x * y) % n_, 0);
    backend_->sqr(r.data(), a.data());
    EXPECT_EQ((integer(r) * radix - x * x) % n_, 0);
    for (const bool subtract : {false, true}) {
      backend_->combine(r.data(), a.data(), b.data(), subtract);
      EXPECT_EQ((integer(r) - x + (subtract ? y : -y)) % n_, 0);
    }
    const mpz_class value = detail::integer_of(backend_->to_limbs(a.data()));
    EXPECT_LT(value, n_);
    EXPECT_EQ((value * radix - x) % n_, 0);
  }

 private:
  mpz_class n_;
  std::unique_ptr<detail::Backend> backend_;
  int lanes_ = 0;
  int vectors_ = 0;
};
PMNS_FOR_EACH_ISA(Montgomery, Mont29);

TEST_P(Mont29, KeepsItsBoundsAtEverySize) {
  if (!serves(Method::mont29, 3, GetParam())) GTEST_SKIP() << "needs AVX2";
  for (int size = 1; size <= detail::kMaxMont29Digits / 4; ++size) {
    for (const int bits : {116 * size - 115, 116 * size - 60 + size, 116 * size - 4}) {
      const mpz_class top = detail::power_of_two(bits);
      // The second has the largest multiple that is -1 modulo 2^29, and the first the least.
      for (const mpz_class& n : Polynomial{top - 1, (top - 1) >> 29 << 29 | 1, top / 2 | 1,
                                           random_below(top) | top / 2 | 1}) {
        SCOPED_TRACE(testing::Message() << bits << " bits, ends in " << n % 1000);
        take(n);
        const Buffer all[] = {operand(3 * n - 1, 0), operand(3 * n - 1, digits()),
                              operand(random_below(3 * n), 0), operand(2 * n, 0), operand(0, 0)};
        for (const Buffer& a : all) {
          check(a, all[1]);
          check(all[2], a);
        }
      }
    }
  }
}

}  // namespace
}  // namespace pmns::test
