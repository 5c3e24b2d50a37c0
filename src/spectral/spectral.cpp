// Lays out the spectral method's constants in the order that a target's kernels read them.
#include "spectral/spectral.hpp"

#include <bit>
#include <numeric>

#include "core/integers.hpp"
#include "core/polynomial.hpp"
#include "simd/buffer.hpp"
#include "spectral/bounds.hpp"
#include "spectral/constants.hpp"
#include "spectral/kernels.hpp"
#include "spectral/roots.hpp"

namespace pmns::detail {
namespace {

class SpectralEngine final : public Engine {
 public:
  SpectralEngine(const System& source, const EngineOptions& options)
      : kernels_(PMNS_FOR_ISA(options.isa, kSpectralKernels)),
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
    scan_cost = 0.025;
    // A second core has never paid for its exchanges: see docs/performance.md.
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

  // Follows the points through the kernels' lane swaps, and leaves their last places in order_.
  void place_twiddles(const Roots& roots) {
    const std::size_t points = order_.size();
    twiddles_ = inverse_twiddles_ = Buffer(index(roots.stages()) * points);
    std::iota(order_.begin(), order_.end(), 0);
    for (int stage = 0; stage < roots.stages(); ++stage) {
      const std::size_t distance = points >> (stage + 1);
      for (std::size_t x = 0; x < points; x += 2 * lanes_) {
        for (std::size_t lane = 0; lane < lanes_; ++lane) {
          if ((lane & distance) != 0)
            std::swap(order_[x + lane], order_[x + lanes_ + lane - distance]);
        }
        for (std::size_t lane = 0; lane < lanes_; ++lane) {
          const auto block = static_cast<int>(order_[x + lane] / (2 * distance));
          const std::size_t pair = (index(stage) * points + x) / (2 * lanes_);
          put(twiddles_, pair, lane, roots.twiddle(stage, block));
          put(inverse_twiddles_, pair, lane, roots.inverse_twiddle(stage, block));
        }
      }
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

const MethodSpec kSpectral = {
    .method = Method::spectral,
    .name = "spectral",
    .max_bits = kMaxModulusBits,
    .word_bits = 0,
    .dense = false,
    .external_form = "X^n + aX^(n/2) + c with a^2 < 4c <= 4096 and n = 32, 64 or 128",
    .suits = suits_spectral,
    .bounds = spectral_bounds,
    .make_engine = [](const System& system, const EngineOptions& options)
        -> std::unique_ptr<Engine> { return std::make_unique<SpectralEngine>(system, options); }};

}  // namespace pmns::detail
