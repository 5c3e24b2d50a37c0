// The passes between digit planes and their spectra, for n = 2 * Vectors * kLanes.
#pragma once
#include "fft/carrier.hpp"
#include "spectral/pointwise.hpp"

namespace pmns::detail::PMNS_TARGET {

template <int Vectors>
class Passes {
 public:
  /// The carry of each coefficient, as Carrier holds it.
  using Carries = Planes<Vectors, 1>;

  static PMNS_NOINLINE void to_spectra(Spectra out, const Word* digits, int count,
                                       const SpectralSystem& system) {
    const Word* table = system.forward;
    in_batches<kBatchWithNoCarries, 1>(
        count, [&]<int Batch>(Planes<Vectors, Batch>& planes) PMNS_LAMBDA {
          planes.each([&](Complex& z, int plane, int i) PMNS_LAMBDA {
            const Word* low = digits + plane * kN + i * kLanes;
            z = {small_to_reals(load<Words>(low)), small_to_reals(load<Words>(low + kN / 2))};
          });
          forward(out, planes, table);
          out = out.from_plane(Batch);
          digits += Batch * kN;
        });
  }

  /// Replaces the spectra of `count` planes by those of their balanced digits, over the radix.
  /// What the last plane carries is dropped, unless there is a place for it.
  static PMNS_NOINLINE void to_digit_spectra(Spectra v, int count, Carries* carried,
                                             const SpectralSystem& system) {
    if (system.worst_error != nullptr) audit(v, count, system);
    const Carrier carrier(system.digit_bits);
    const Word* forward_table = system.forward;
    const Word* table = system.inverse;
    Carries carries;
    carries.each([&](Complex& z, int, int) PMNS_LAMBDA { z.re = z.im = carrier.no_carry(); });
    in_batches(count, [&]<int Batch>(Planes<Vectors, Batch>& planes) PMNS_LAMBDA {
      inverse(planes, v, table);
      planes.each([&](Complex& z, int, int i) PMNS_LAMBDA {
        Complex& carry = carries.at[0][i];
        const Complex sum = plus_turned(carry, z, planes.map(table, i));
        z = {carrier.digit(sum.re, carry.re), carrier.digit(sum.im, carry.im)};
      });
      forward(v, planes, forward_table);
      v = v.from_plane(Batch);
    });
    if (carried == nullptr) return;
    carries.each([&](const Complex& z, int, int i) PMNS_LAMBDA { carried->at[0][i] = z; });
  }

  /// Writes the balanced digits of `count` planes, and then the carries as one more.
  static PMNS_NOINLINE void to_digits(Word* digits, Spectra v, int count, const Carries& carried,
                                      const SpectralSystem& system) {
    if (system.worst_error != nullptr) audit(v, count, system);
    const Carrier carrier(system.digit_bits);
    const Word* table = system.inverse;
    Carries carries;
    carries.each([&](Complex& z, int, int i) PMNS_LAMBDA {
      z = {Carrier::raised(carried.at[0][i].re), Carrier::raised(carried.at[0][i].im)};
    });
    in_batches(count, [&]<int Batch>(Planes<Vectors, Batch>& planes) PMNS_LAMBDA {
      inverse(planes, v, table);
      planes.each([&](Complex& z, int plane, int i) PMNS_LAMBDA {
        Complex& carry = carries.at[0][i];
        const Complex sum = plus_turned(carry, z, planes.map(table, i));
        Word* low = digits + plane * kN + i * kLanes;
        store(low, carrier.whole_digit(sum.re, carry.re));
        store(low + kN / 2, carrier.whole_digit(sum.im, carry.im));
      });
      v = v.from_plane(Batch);
      digits += Batch * kN;
    });
    PMNS_UNROLL
    for (int i = 0; i < Vectors; ++i) {
      store(digits + i * kLanes, carrier.whole(carries.at[0][i].re));
      store(digits + kN / 2 + i * kLanes, carrier.whole(carries.at[0][i].im));
    }
  }

 private:
  static constexpr std::ptrdiff_t kN = 2 * Vectors * kLanes;
  static constexpr int kBatch = 4 * Vectors < kRegisters ? kRegisters / (4 * Vectors) : 1;
  // A third plane fits where the carries would be. Beside them it is faster only when timed alone:
  // its code pushes the rest out of Zen 5's cache of decoded instructions.
  static constexpr int kBatchWithNoCarries = kBatch == 2 ? 3 : kBatch;

  // Full batches, and then one of what is left. A lone short plane would take as long as a batch,
  // so it joins the last full one. Only a part's share of step 1 has fewer than two planes in all.
  template <int Full = kBatch, int Least = 2, class Pass>
  static PMNS_INLINE void in_batches(int count, Pass pass) {
    constexpr int kLargest = kBatch > 2 ? Full + 1 : Full;
    for (; count > kLargest || count == Full; count -= Full) {
      Planes<Vectors, Full> planes;
      pass(planes);
    }
    last_batch<Full, kLargest, (kLargest > Full ? Least : 1)>(count, pass);
  }

  template <int Full, int Batch, int Least, class Pass>
  static PMNS_INLINE void last_batch(int count, Pass pass) {
    if constexpr (Batch != Full) {
      if (count == Batch) {
        Planes<Vectors, Batch> planes;
        return pass(planes);
      }
    }
    if constexpr (Batch > Least) last_batch<Full, Batch - 1, Least>(count, pass);
  }

  template <class Batch>
  static PMNS_INLINE void forward(Spectra out, Batch& planes, const Word* table) {
    planes.forward(table);
    planes.each([&](Complex& z, int plane, int i) PMNS_LAMBDA { out.vector(i)[plane] = z; });
  }

  template <class Batch>
  static PMNS_INLINE void inverse(Batch& planes, Spectra v, const Word* table) {
    planes.each([&](Complex& z, int plane, int i) PMNS_LAMBDA { z = held(v.vector(i)[plane]); });
    planes.inverse(table);
  }

  // Repeats the inverse transforms, which round the same way every time, to measure their error.
  static PMNS_NOINLINE __attribute__((cold)) void audit(Spectra v, int count,
                                                        const SpectralSystem& system) {
    const Carrier carrier(system.digit_bits);
    for (int plane = 0; plane < count; ++plane) {
      Planes<Vectors, 1> planes;
      inverse(planes, v.from_plane(plane), system.inverse);
      for (int i = 0; i < Vectors; ++i) {
        const Complex x = turned(planes.at[0][i], planes.map(system.inverse, i));
        carrier.note_error(*system.worst_error, x.re);
        carrier.note_error(*system.worst_error, x.im);
      }
    }
  }
};

}  // namespace pmns::detail::PMNS_TARGET
