// Makes the spectral method's constants, in the order that a target's kernels read them.
#include "spectral/spectral.hpp"

#include "fft/tables.hpp"

namespace pmns::detail {
namespace {

// `count` planes of x / 2^shift. The first takes the fraction too, and the last whatever is left.
std::vector<ConstantPlane> planes_of(Polynomial x, int count, int digit_bits, int shift) {
  std::vector<ConstantPlane> planes;
  for (; std::ssize(planes) + 1 < count; shift = 0) {
    Polynomial low;
    for (mpz_class& coefficient : x) low.push_back(take_digit(coefficient, digit_bits + shift));
    planes.push_back({low, shift});
  }
  planes.push_back({x, shift});
  return planes;
}

// Both a factor and a multiplication grow with n times the digits, so this is much the same for
// all.
constexpr int kScanCost = 20;

class SpectralEngine final : public Engine {
 public:
  SpectralEngine(const System& source, const Roots& roots, const SpectralKernels& kernels,
                 const BackendOptions& options)
      : kernels_(kernels),
        tables_(roots, degree(source.external) / 2, kernels_.lanes,
                {.shift = -source.shape.digit_bits, .divisor = degree(source.external) / 2}) {
    const int n = degree(source.external);
    const auto [s, b, h] = source.shape;
    const SpectralConstants constants(source);
    quotient_rows_ = spectra_of(roots, constants.quotient_rows, b);
    reduction_rows_ = spectra_of(roots, constants.reduction_rows, b);
    system_ = {.n = n,
               .digits = s,
               .digit_bits = b,
               .phi_digits = h,
               .forward = tables_.forward.data(),
               .inverse = tables_.inverse.data(),
               .quotient_rows = quotient_rows_.data(),
               .reduction_rows = reduction_rows_.data(),
               .worst_error = options.tuning.worst_error};
    layout = {n, n, s, b};
    prepared_words = s * n;
    scratch_words = kScratchPlanes * s * n;
    const Operations operations = count_operations(n, source.shape);
    const auto share = [&](double count) {
      return static_cast<int>(kMulCost * count / operations.product);
    };
    costs = {.sqr = share(operations.square),
             .prepare = share(operations.preparation),
             .scan = kScanCost};
    // A second core does not pay for its exchanges: see docs/performance.md.
    parts = options.tuning.always_partition ? options.threads.count : 1;
    run = kernels_.multiplier(n);
    system = &system_;
  }

  void prepare(Word* prepared, const Word* b) const override {
    kernels_.prepare(prepared, b, system_);
  }

 private:
  // The spectra of all the rows' planes, by vector of frequencies and then by plane.
  [[nodiscard]] ComplexTable spectra_of(const Roots& roots,
                                        const std::vector<std::vector<ConstantPlane>>& rows,
                                        int digit_bits) const {
    const std::vector<int>& factor_at = tables_.factor_at;
    const std::size_t lanes = index(kernels_.lanes);
    std::size_t planes = 0;
    for (const auto& row : rows) planes += row.size();
    ComplexTable table(factor_at.size() / lanes * planes, lanes);
    std::size_t at = 0;
    for (const auto& row : rows) {
      for (const ConstantPlane& plane : row) {
        const auto values = roots.spectrum(plane.numerator, plane.shift - digit_bits);
        for (std::size_t i = 0; i < factor_at.size(); ++i) {
          table.set(i / lanes * planes + at, i % lanes, values[index(factor_at[i])]);
        }
        ++at;
      }
    }
    return table;
  }

  const SpectralKernels& kernels_;
  TransformTables tables_;
  ComplexTable quotient_rows_;
  ComplexTable reduction_rows_;
  SpectralSystem system_{};
};

}  // namespace

SpectralConstants::SpectralConstants(const System& system) {
  const auto [s, b, h] = system.shape;
  const Lattice lattice(rotations(system.m, system.external));
  Polynomial one(system.m.size());
  one[0] = 1;
  for (Polynomial power = one; std::ssize(k) < h - 2;) {
    power = lattice.divide(power, b);
    k.insert(k.begin(), power);
  }
  Polynomial radix = one;
  radix[0] = power_of_two(b);

  for (int row = 0; row < h; ++row) {
    const Polynomial& power = row < h - 2 ? k[index(row)] : row == h - 2 ? one : radix;
    quotient_rows.push_back(planes_of(lattice.quotient(power, 2 * b), 2, b, 0));
    if (row < h - 2) reduction_rows.push_back(planes_of(power, s - 2, b, 2 * b));
  }
  reduction_rows.push_back(planes_of(system.m, s - 2, b, 2 * b));
  reduction_rows.push_back(planes_of(system.m, s - 1, b, b));
}

std::unique_ptr<Engine> make_spectral_engine(const System& system, const SpectralKernels& kernels,
                                             const BackendOptions& options) {
  return std::make_unique<SpectralEngine>(system, Roots(system.external, kernels.fused), kernels,
                                          options);
}

const PmnsMethod kSpectral = {
    .spec = {Method::spectral, "spectral", Kind::pmns, kMaxModulusBits},
    .zeros = Zeros::rotations,
    .search = Search::spectral,
    .shaped = true,
    .external_form = "X^n + aX^(n/2) + c with a^2 < 4c <= 4096 and n = 32, 64 or 128",
    .suits = suits_spectral,
    .phi =
        [](const System& system) {
          return power_of_two(system.shape.phi_digits * system.shape.digit_bits);
        },
    .bounds = spectral_bounds,
    .make_backend = make_planes_backend,
    .make_engine =
        [](const System& system, const BackendOptions& options) {
          return make_spectral_engine(system, PMNS_KERNELS_FOR(options.features, kSpectralKernels),
                                      options);
        }};

}  // namespace pmns::detail
