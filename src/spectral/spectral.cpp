// Lays out the spectral method's constants in the order that a target's kernels read them.
#include "spectral/spectral.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "math/polynomial.hpp"
#include "simd/buffer.hpp"
#include "spectral/bounds.hpp"
#include "spectral/constants.hpp"
#include "spectral/kernels.hpp"
#include "spectral/roots.hpp"
#include "support/integers.hpp"

namespace pmns::detail {
namespace {

class SpectralEngine final : public Engine {
 public:
  SpectralEngine(const System& source, const BackendOptions& options)
      : kernels_(PMNS_KERNELS_FOR(options.features, kSpectralKernels)),
        lanes_(index(kernels_.lanes)),
        order_(source.m.size() / 2) {
    const int n = degree(source.external);
    const auto [s, b, t] = source.shape;
    const Roots roots(source.external);
    const SpectralConstants constants(source);
    place_twiddles(roots);
    quotient_rows_ = placed(roots, constants.quotient_rows);
    fold_rows_ = placed(roots, constants.fold_rows);
    system_ = {.n = n,
               .digits = s,
               .digit_bits = b,
               .phi_digits = t,
               .t_real = roots.t().real(),
               .t_imaginary = roots.t().imag(),
               .shear = roots.shear(),
               .low_scale = 2.0 / n,
               .high_scale = 2.0 / n * roots.inverse_of_imaginary(),
               .twiddles = twiddles_.data(),
               .inverse_twiddles = inverse_twiddles_.data(),
               .quotient_rows = quotient_rows_.data(),
               .fold_rows = fold_rows_.data(),
               .worst_error = options.tuning.worst_error};
    layout = {n, n, s, b};
    prepared_words = s * n;
    shared_words = 4 * s * n;
    scan_cost = 20;
    // A second core does not pay for its exchanges: see docs/performance.md.
    parts = options.tuning.always_partition ? options.threads : 1;
    run = kernels_.multiplier(n);
    system = &system_;
  }

  void prepare(Word* prepared, const Word* b) const override {
    kernels_.prepare(prepared, b, system_);
  }

 private:
  void put(Buffer& table, std::size_t vector, std::size_t lane, Roots::Rounded value) const {
    Word* at = table.data() + 2 * lanes_ * vector + lane;
    at[0] = std::bit_cast<Word>(value.real());
    at[lanes_] = std::bit_cast<Word>(value.imag());
  }

  // What `align` in transform.hpp does to the vectors at x and y.
  void align(std::size_t x, std::size_t y, std::size_t distance) {
    for (std::size_t lane = 0; lane < lanes_; ++lane) {
      if ((lane & distance) != 0)
        std::swap(order_[x * lanes_ + lane], order_[y * lanes_ + lane - distance]);
    }
  }

  // Follows the points through the kernels' lane swaps, and leaves their last places in order_.
  void place_twiddles(const Roots& roots) {
    const std::size_t vectors = order_.size() / lanes_;
    twiddles_ = inverse_twiddles_ = Buffer(index(roots.stages()) * order_.size());
    std::iota(order_.begin(), order_.end(), 0);
    for (int stage = 0; stage < roots.stages();) {
      const std::size_t distance = order_.size() >> (stage + 1);
      const int radix = radix_of(static_cast<int>(vectors), static_cast<int>(distance));
      const int last = stage + radix / 2 - 1;
      for (std::size_t x = 0; x < vectors; x += index(radix)) {
        if (radix == 2) {
          align(x, x + 1, distance);
        } else {
          std::size_t* second = &order_[(x + 1) * lanes_];
          if (distance == lanes_) std::swap_ranges(second, second + lanes_, second + lanes_);
          for (const std::size_t i : {x, x + 1}) align(i, i + 2, distance);
          for (const std::size_t i : {x, x + 2}) align(i, i + 1, distance / 2);
        }
        for (int power = 1; power < radix; ++power) {
          const std::size_t at =
              index(stage) * vectors / 2 + x * index(radix) / 4 + index(power - 1);
          for (std::size_t lane = 0; lane < lanes_; ++lane) {
            const int block =
                static_cast<int>(order_[x * lanes_ + lane] / (2 * distance)) * radix / 2;
            put(twiddles_, at, lane, roots.twiddle(last, block, power));
            put(inverse_twiddles_, at, lane, roots.twiddle(last, block, -power));
          }
        }
      }
      stage = last + 1;
    }
  }

  [[nodiscard]] Buffer placed(const Roots& roots,
                              const std::vector<std::vector<ConstantPlane>>& rows) const {
    std::size_t planes = 0;
    for (const auto& row : rows) planes += row.size();
    Buffer table(2 * order_.size() * planes);
    std::size_t at = 0;
    for (const auto& row : rows) {
      for (const ConstantPlane& plane : row) {
        const auto values = roots.spectrum(plane.numerator, plane.shift);
        for (std::size_t i = 0; i < order_.size(); ++i) {
          put(table, i / lanes_ * planes + at, i % lanes_, values[order_[i]]);
        }
        ++at;
      }
    }
    return table;
  }

  const SpectralKernels& kernels_;
  std::size_t lanes_;
  std::vector<std::size_t> order_;
  Buffer twiddles_;
  Buffer inverse_twiddles_;
  Buffer quotient_rows_;
  Buffer fold_rows_;
  SpectralSystem system_{};
};

}  // namespace

const PmnsMethod kSpectral = {
    .spec = {Method::spectral, "spectral", Kind::pmns, kMaxModulusBits},
    .zeros = Zeros::rotations,
    .search = Search::spectral,
    .shaped = true,
    .external_form = "X^n + aX^(n/2) + c with a^2 < 4c <= 4096 and n = 32, 64 or 128",
    .suits = suits_spectral,
    .phi_bits =
        [](const System& system) { return system.shape.phi_digits * system.shape.digit_bits; },
    .bounds = spectral_bounds,
    .make_engine = [](const System& system, const BackendOptions& options)
        -> std::unique_ptr<Engine> { return std::make_unique<SpectralEngine>(system, options); }};

}  // namespace pmns::detail
