// The spectral kernel does the operations that the proof counts, and the predicate counts those.
#include <gtest/gtest.h>

#include <pmns/generate.hpp>
#include <pmns/primes.hpp>

#include "pmns/planes.hpp"
#include "spectral/spectral.hpp"
#include "tests/fft/lemmas.hpp"
#include "tests/spectral/shapes.hpp"

namespace pmns::detail {
PMNS_PER_TRACED_TARGET(SpectralKernels, kSpectralKernels)
}

namespace pmns::test {
namespace {

using detail::index;
using lemmas::Factor;
using lemmas::Points;
using lemmas::Sum;
using Plane = std::vector<long>;

// Steps 1 to 6 of docs/internals/spectral.md.
class Proof {
 public:
  Proof(const System& system, const detail::SpectralKernels& kernels)
      : system_(system),
        constants_(system.external, kernels.fused),
        lanes_(kernels.lanes),
        t_(-system.external[system.m.size() / 2].get_d() / 2, 0),
        points_(system.m.size() / 2),
        radix_(std::ldexp(1, system.shape.digit_bits)) {
    t_.imag(std::sqrt(system.external[0].get_d() - t_.real() * t_.real()));
  }

  /// A null b squares. Returns the digits of the result.
  std::vector<Plane> multiply(const std::vector<Plane>& a, const std::vector<Plane>* b) {
    const std::size_t s = index(system_.shape.digits);
    const std::size_t h = index(system_.shape.phi_digits);
    const detail::SpectralConstants constants(system_);

    const auto x = operand(a, b == nullptr ? 1 : 2);
    const auto y = b == nullptr ? x : operand(*b, 1);
    std::vector<Sum> v(2 * s, Sum(points_));
    for (std::size_t k = 0; k < v.size(); ++k) {
      for (std::size_t i = k < s ? 0 : k - s + 1; i < s && (b == nullptr ? 2 * i < k : i <= k);
           ++i) {
        v[k].add(x[i], y[k - i]);
      }
      if (b != nullptr) continue;
      v[k].double_it();
      if (k % 2 == 0) v[k].add(x[k / 2], x[k / 2]);
    }

    Plane carries(2 * points_);
    std::vector<Factor> digits;
    digits.reserve(h);
    for (std::size_t k = 0; k < h; ++k) digits.push_back(fractions(digits_of(v[k], carries, true)));

    std::vector<Sum> q(2, Sum(points_));
    for (std::size_t k = 0; k < h; ++k) {
      for (std::size_t j = 0; j < 2; ++j)
        q[j].add(digits[k], stored(constants.quotient_rows[k][j]));
    }
    v[h].add(digits[h - 1], {Points(points_, {.re = {1}}), 1});
    Plane dropped(2 * points_);
    for (std::size_t j = 0; j < 2; ++j)
      digits[h - 2 + j] = fractions(digits_of(q[j], dropped, true));

    for (std::size_t k = 0; k < h; ++k) {
      const auto& row = constants.reduction_rows[k];
      for (std::size_t j = 0; j < row.size(); ++j) v[h + j].add(digits[k], stored(row[j]));
    }
    std::vector<Plane> result;
    for (std::size_t j = 0; j + 1 < s; ++j) result.push_back(digits_of(v[h + j], carries, false));
    result.push_back(carries);
    return result;
  }

  /// The left side of theorem 2, for the worst plane so far.
  [[nodiscard]] double bound() const {
    const double g = std::abs(t_) / t_.imag();
    return 1.001 * g * worst_error_ * 0x1p-53 + 0.5 / radix_;
  }

 private:
  // The norm of lemma 1, where every |z_j|^2 is `square`.
  [[nodiscard]] double norm(double square) const {
    const double theta = std::pow(std::abs(t_), 1 / static_cast<double>(points_));
    double sum = 0;
    for (std::size_t j = 0; j < points_; ++j) sum += std::pow(theta, 2 * j) * square;
    return std::sqrt(sum);
  }

  // The digits of steps 3 and 4 are held over the radix.
  [[nodiscard]] Factor fractions(const Plane& digits) const {
    return transformed(digits, radix_ / 2, 1 / radix_);
  }

  // Lemmas 1 and 3, for digits up to `largest`.
  [[nodiscard]] Factor transformed(const Plane& digits, double largest, double unit) const {
    Points z;
    for (std::size_t j = 0; j < points_; ++j) {
      z.push_back({{unit * static_cast<double>(digits[j])},
                   {unit * static_cast<double>(digits[j + points_])}});
    }
    const double square = std::max(std::norm(1.0 + t_), std::norm(1.0 - t_));
    return {constants_.forward(z, lanes_), unit * largest * norm(square)};
  }

  [[nodiscard]] std::vector<Factor> operand(const std::vector<Plane>& planes, double alphas) const {
    const double alpha = detail::operand_bound(system_.rho, system_.delta).get_d();
    std::vector<Factor> factors;
    for (std::size_t k = 0; k + 1 < planes.size(); ++k)
      factors.push_back(transformed(planes[k], radix_ / 2, 1));
    const double top = alphas * alpha / std::pow(radix_, planes.size() - 1) + 1;
    factors.push_back(transformed(planes.back(), top, 1));
    return factors;
  }

  // Times the radix
  [[nodiscard]] Factor stored(const detail::ConstantPlane& plane) const {
    Factor factor{{}, 0};
    for (const auto z :
         constants_.roots().spectrum(plane.numerator, plane.shift - system_.shape.digit_bits)) {
      factor.points.push_back(lemmas::constant(z));
      factor.norm += std::norm(z) / static_cast<double>(points_);
    }
    factor.norm = std::sqrt(factor.norm);  // by Parseval's identity, and not as the predicate does
    return factor;
  }

  // Lemmas 5 and 6, and then the carries.
  Plane digits_of(const Sum& sum, Plane& carries, bool to_even) {
    const int b = system_.shape.digit_bits;
    const auto points = static_cast<int>(points_);
    const Points z = constants_.inverse(sum.points, lanes_);
    Plane digits(2 * points_);
    double error = 0;
    for (int j = 0; j < points; ++j) {
      const auto values = constants_.rounded(z[index(j)], points, j, {-b, points}, b, error);
      for (const std::size_t part : {0U, 1U}) {
        const std::size_t at = index(j) + part * points_;
        digits[at] = lemmas::take_digit(values.at(part), carries[at], b, to_even);
      }
    }
    worst_error_ = std::max(worst_error_, sum.error + error * sum.size);
    return digits;
  }

  const System& system_;
  lemmas::Constants constants_;
  int lanes_;
  std::complex<double> t_;
  std::size_t points_;
  double radix_;
  double worst_error_ = 0;
};

std::vector<Plane> planes_of(const detail::Buffer& digits, const detail::Layout& layout) {
  std::vector<Plane> planes;
  for (const detail::Word* at = digits.data(); std::ssize(planes) < layout.planes; at += layout.n) {
    planes.emplace_back(at, at + layout.n);
  }
  return planes;
}

// A product, a square and a product with a prepared factor. Returns the bound that they add up to.
double trace_kernel(const System& system, const detail::SpectralKernels& kernels) {
  const auto engine = make_spectral_engine(system, kernels, {});
  const detail::Layout& layout = engine->layout;
  gmp_randclass random(gmp_randinit_default);
  const mpz_class alpha = detail::operand_bound(system.rho, system.delta);
  const auto operand = [&] {
    Polynomial x(index(layout.n));
    for (mpz_class& c : x) c = random.get_z_range(2 * alpha) - alpha;
    return to_digits(x, layout);
  };
  const detail::Buffer a = operand();
  const detail::Buffer b = operand();
  const std::vector<Plane> planes_of_b = planes_of(b, layout);
  detail::Buffer r = a;
  detail::Buffer factor(index(engine->prepared_words));
  detail::Buffer scratch(index(engine->scratch_words));

  Proof proof(system, kernels);
  for (const bool square : {false, true}) {
    const auto digits = proof.multiply(planes_of(a, layout), square ? nullptr : &planes_of_b);
    const auto counted = trace::take_roundings();
    EXPECT_GE(std::ssize(counted), layout.n * 2 * layout.planes);
    for (const bool prepared : {false, true}) {
      if (prepared && square) continue;
      if (prepared) engine->prepare(factor.data(), b.data());
      const detail::Word* second = square ? nullptr : prepared ? factor.data() : b.data();
      engine->run(
          {engine->run, engine->system, r.data(), a.data(), second, scratch.data(), prepared}, {});
      EXPECT_TRUE(planes_of(r, layout) == digits);
      EXPECT_TRUE(trace::take_roundings() == counted)
          << "The kernel's operations are not those of the proof, with square = " << square
          << " and prepared = " << prepared;
    }
  }
  return proof.bound();
}

// The predicate must cover every set of lanes, and be what the worst of them needs.
void check_against_proof(const System& system,
                         const std::vector<const detail::SpectralKernels*>& builds) {
  const double predicate =
      detail::spectral_bounds(system).margins(system.rho, system.delta)[0].value;
  for (const detail::SpectralKernels* kernels : builds) {
    SCOPED_TRACE(testing::Message() << kernels->lanes << " lanes, n = " << system.m.size() << ", "
                                    << system.shape.digits << " digits");
    const double bound = trace_kernel(system, *kernels);
    EXPECT_LE(bound, predicate);
    if (kernels->lanes == detail::kLine) {
      EXPECT_GT(bound, 0.999 * predicate);
    }
  }
}

const std::vector kBuilds = {PMNS_TRACED_KERNELS(kSpectralKernels)};

TEST(Tracing, TheStandardSystemsAreTheProofs) {
  for (const char* name : {"modp2048", "modp4096"}) {
    check_against_proof(generate(named_prime(name), {.method = Method::spectral}).system(),
                        kBuilds);
  }
}

// The sums depend on the digits and the registers, and the transforms on n and the lanes.
TEST(Tracing, EveryShapeIsTheProofs) {
  for (int digits = detail::kMinDigits; digits <= detail::kMaxDigits; ++digits) {
    check_against_proof(full_system(32, digits), kBuilds);
  }
  check_against_proof(full_system(64, 5), kBuilds);
  check_against_proof(full_system(128, 4), kBuilds);
}

}  // namespace
}  // namespace pmns::test
