// The passes between digit planes and their spectra, for n = 2 * Vectors * kLanes.
#pragma once
#include "spectral/pointwise.hpp"

namespace pmns::detail::PMNS_TARGET {

template <int Vectors>
class Passes {
 public:
  /// The carry of each coefficient, plus kRounderBits >> digit_bits.
  struct Carries {
    Bits low[static_cast<std::size_t>(Vectors)];
    Bits high[static_cast<std::size_t>(Vectors)];

    PMNS_INLINE explicit Carries(int digit_bits) {
      PMNS_UNROLL
      for (int i = 0; i < Vectors; ++i)
        low[i] = high[i] = as<Bits>(splat(kRounderBits >> digit_bits));
    }
  };

  static PMNS_NOINLINE void to_spectra(Spectra out, const Word* digits, int count,
                                       const SpectralSystem& system) {
    const Passes passes(system);
    in_batches(count, [&](auto& planes, int first) PMNS_LAMBDA {
      planes.each([&](Complex& z, int plane, int i) PMNS_LAMBDA {
        const Word* low = digits + (first + plane) * kN + i * kLanes;
        z = passes.embed(small_to_reals(load<Words>(low)),
                         small_to_reals(load<Words>(low + kN / 2)));
      });
      passes.forward(out.from_plane(first), planes);
    });
  }

  /// Replaces the spectra of `count` planes by those of their balanced digits.
  static PMNS_NOINLINE void to_digit_spectra(Spectra v, int count, Carries& carries,
                                             const SpectralSystem& system) {
    if (system.worst_error != nullptr) audit(v, count, system);
    const Passes passes(system);
    in_batches(count, [&](auto& planes, int first) PMNS_LAMBDA {
      passes.inverse(planes, v.from_plane(first));
      planes.each([&](Complex& z, int, int i) PMNS_LAMBDA {
        z = passes.embed(passes.real_digit(passes.round_low(z), carries.low[i]),
                         passes.real_digit(passes.round_high(z), carries.high[i]));
      });
      passes.forward(v.from_plane(first), planes);
    });
  }

  /// Writes the balanced digits of `count` planes, and then the carries as one more.
  static PMNS_NOINLINE void to_digits(Word* digits, Spectra v, int count, Carries& carries,
                                      const SpectralSystem& system) {
    if (system.worst_error != nullptr) audit(v, count, system);
    const Passes passes(system);
    in_batches(count, [&](auto& planes, int first) PMNS_LAMBDA {
      passes.inverse(planes, v.from_plane(first));
      planes.each([&](Complex& z, int plane, int i) PMNS_LAMBDA {
        Word* low = digits + (first + plane) * kN + i * kLanes;
        store(low, passes.digit(passes.round_low(z), carries.low[i]));
        store(low + kN / 2, passes.digit(passes.round_high(z), carries.high[i]));
      });
    });
    const Words bias = splat(kRounderBits >> passes.bits_);
    PMNS_UNROLL
    for (int i = 0; i < Vectors; ++i) {
      store(digits + count * kN + i * kLanes, as<Words>(carries.low[i]) - bias);
      store(digits + count * kN + kN / 2 + i * kLanes, as<Words>(carries.high[i]) - bias);
    }
  }

 private:
  static constexpr std::ptrdiff_t kN = 2 * Vectors * kLanes;
  static constexpr int kBatch = 4 * Vectors < kRegisters ? kRegisters / (4 * Vectors) : 1;

  const SpectralSystem& system_;
  int bits_;
  Word half_;
  // Leaves kRounderBits + half_ + the rounded value, once a carry and its bias have been added.
  Reals rounder_;

  PMNS_INLINE explicit Passes(const SpectralSystem& system)
      : system_(system),
        bits_(system.digit_bits),
        half_(Word{1} << (bits_ - 1)),
        rounder_(as<Reals>(splat(kRounderBits + half_ - (kRounderBits >> bits_)))) {}

  // Full batches, and then one of what is left. A lone short plane would take as long as a batch,
  // so it joins the last full one.
  template <class Pass>
  static PMNS_INLINE void in_batches(int count, Pass pass) {
    constexpr int kLargest = kBatch > 2 ? kBatch + 1 : kBatch;
    int first = 0;
    for (; count - first > kLargest || count - first == kBatch; first += kBatch) {
      Planes<Vectors, kBatch> planes;
      pass(planes, first);
    }
    last_batch<kLargest>(count - first, first, pass);
  }

  template <int Batch, class Pass>
  static PMNS_INLINE void last_batch(int count, int first, Pass pass) {
    if constexpr (Batch != kBatch) {
      if (count == Batch) {
        Planes<Vectors, Batch> planes;
        pass(planes, first);
      }
    }
    if constexpr (Batch > 1) last_batch<Batch - 1>(count, first, pass);
  }

  [[nodiscard]] PMNS_INLINE Complex embed(Reals low, Reals high) const {
    return {mul_add(high, splat(system_.t_real), low), high * system_.t_imaginary};
  }

  template <class Batch>
  PMNS_INLINE void forward(Spectra out, Batch& planes) const {
    planes.forward(reinterpret_cast<const Complex*>(system_.twiddles));
    planes.each([&](Complex& z, int plane, int i) PMNS_LAMBDA { out.vector(i)[plane] = z; });
  }

  // Leaves multiples of the low and the high coefficient in the real and the imaginary part.
  template <class Batch>
  PMNS_INLINE void inverse(Batch& planes, Spectra v) const {
    planes.each([&](Complex& z, int plane, int i) PMNS_LAMBDA { z = v.vector(i)[plane]; });
    planes.inverse(reinterpret_cast<const Complex*>(system_.inverse_twiddles));
    planes.each([&](Complex& z, int, int)
                    PMNS_LAMBDA { z.re = mul_add(z.im, splat(system_.shear), z.re); });
  }

  [[nodiscard]] PMNS_INLINE Bits round_low(const Complex& z) const {
    return as<Bits>(mul_add(z.re, splat(system_.low_scale), rounder_));
  }

  [[nodiscard]] PMNS_INLINE Bits round_high(const Complex& z) const {
    return as<Bits>(mul_add(z.im, splat(system_.high_scale), rounder_));
  }

  // The balanced digit plus half_.
  PMNS_INLINE Words carry(Bits rounded, Bits& carried) const {
    const Bits sum = rounded + carried;
    carried = sum >> as<Bits>(splat(Word{bits_}));
    return as<Words>(sum) & (2 * half_ - 1);
  }

  PMNS_INLINE Words digit(Bits rounded, Bits& carried) const {
    return carry(rounded, carried) - half_;
  }

  PMNS_INLINE Reals real_digit(Bits rounded, Bits& carried) const {
    return as<Reals>(carry(rounded, carried) | kRounderBits) -
           as<Reals>(splat(kRounderBits + half_));
  }

  // Repeats the inverse transforms, which round the same way every time, to measure their error.
  static PMNS_NOINLINE __attribute__((cold)) void audit(Spectra v, int count,
                                                        const SpectralSystem& system) {
    const Passes passes(system);
    for (int plane = 0; plane < count; ++plane) {
      Planes<Vectors, 1> planes;
      passes.inverse(planes, v.from_plane(plane));
      for (const Complex& z : planes.at[0]) {
        for (int lane = 0; lane < 2 * kLanes; ++lane) {
          const double x = lane < kLanes ? z.re[lane] * system.low_scale
                                         : z.im[lane - kLanes] * system.high_scale;
          const double error = __builtin_fabs(x - (x + kRounder - kRounder));
          if (error > *system.worst_error) *system.worst_error = error;
        }
      }
    }
  }
};

}  // namespace pmns::detail::PMNS_TARGET
