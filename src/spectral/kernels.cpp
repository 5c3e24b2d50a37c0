// r = a * b / phi in the steps that docs/internals/spectral.md numbers.
#include "spectral/kernels.hpp"

#include <cassert>

#include "spectral/passes.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

struct Pointwise {
  void (*product)(Complex* v, const Complex* a, Spectra b, int vectors);
  void (*square)(Complex* v, const Complex* a, Spectra b, int vectors);
  void (*quotient)(Complex* v, const Complex* rows, int vectors);
  void (*add_reduction)(Complex* v, const Complex* rows, int first, int vectors);
};

template <int Digits, int H>
constexpr Pointwise kWith = {convolve<Digits, false>, convolve<Digits, true>, quotient<Digits, H>,
                             add_reduction<Digits, H>};

// phi has as many digits as a coefficient, or one more.
struct BothPhis {
  Pointwise with[2];
};

template <int Digits>
constexpr BothPhis kFor = {{kWith<Digits, Digits>, kWith<Digits, Digits + 1>}};

constexpr BothPhis kPointwise[kMaxDigits - kMinDigits + 1] = {
    kFor<3>, kFor<4>, kFor<5>, kFor<6>, kFor<7>, kFor<8>, kFor<9>, kFor<10>, kFor<11>, kFor<12>};

// Several parts share the digit planes of step 1 and the frequencies of steps 2 and 5. The carries
// run through all the planes, so part 0 does the other steps alone. A plain job has one part and no
// exchange.
template <int N, bool Plain>
PMNS_NOINLINE void take_steps(const Job& job, const Part& part) {
  constexpr int kVectors = N / (2 * kLanes);
  using Pass = Passes<kVectors>;
  const auto& system = *static_cast<const SpectralSystem*>(job.system);
  const int s = system.digits;
  const int h = system.phi_digits;
  assert(system.n == N && s >= kMinDigits && s <= kMaxDigits && (h == s || h == s + 1));
  const Pointwise& pointwise = kPointwise[s - kMinDigits].with[h - s];
  const bool alone = Plain || part.count == 1;
  const bool leads = Plain || part.index == 0;
  const auto share = [&](int total, int index) PMNS_LAMBDA {
    return alone ? total * index : total * (part.index + index) / part.count;
  };
  const auto finish = [&](Phase phase, bool exchange) PMNS_LAMBDA {
    if (Plain) return;
    if (exchange) part.exchange->arrive(part.index);
    part.exchange->finish(part.index, phase, exchange);
  };

  const Spectra v{reinterpret_cast<Complex*>(job.shared), 2 * s};
  // To spare the first-level cache, each vector of V overwrites the vector before it of A and B,
  // unless another part may still need that.
  const Spectra a{v.vector(alone ? 1 : kVectors), 2 * s};
  static_assert(kVectors * sizeof(Complex) == N * sizeof(Word) && kScratchPlanes == 2 + 1 + 1);
  const bool square = job.b == nullptr;
  const Spectra b = !square && job.prepared
                        ? Spectra{reinterpret_cast<Complex*>(const_cast<Word*>(job.b)), s}
                        : a.from_plane(s);
  const int plane = share(s, 0);
  const int planes = share(s, 1) - plane;
  if (!square && !job.prepared) {
    Pass::to_spectra(b.from_plane(plane), job.b + plane * N, planes, system);
  }
  Pass::to_spectra(a.from_plane(plane), job.a + plane * N, planes, system);
  finish(Phase::product, true);
  const int first = share(kVectors, 0);
  const int vectors = share(kVectors, 1) - first;
  (square ? pointwise.square : pointwise.product)(v.vector(first), a.vector(first),
                                                  {b.vector(first), b.stride}, vectors);
  finish(Phase::product, true);

  typename Pass::Carries carries;
  if (leads) {
    Pass::to_digit_spectra(v, h, &carries, system);
    pointwise.quotient(v.data, reinterpret_cast<const Complex*>(system.quotient_rows), kVectors);
    Pass::to_digit_spectra(v.from_plane(h - 2), 2, nullptr, system);
  }
  finish(Phase::quotient, true);

  const auto* rows = reinterpret_cast<const Complex*>(system.reduction_rows);
  pointwise.add_reduction(v.data, rows, first, vectors);
  finish(Phase::reduction, true);
  if (leads) Pass::to_digits(job.r, v.from_plane(h), s - 1, carries, system);
  finish(Phase::reduction, false);
}

template <int N>
void multiply(const Job& job, const Part& part) {
  (part.exchange == nullptr ? take_steps<N, true> : take_steps<N, false>)(job, part);
}

decltype(Job::run) multiplier(int n) {
  return n == 32 ? multiply<32> : n == 64 ? multiply<64> : n == 128 ? multiply<128> : nullptr;
}

void prepare(Word* spectra, const Word* b, const SpectralSystem& system) {
  const auto pass = system.n == 32   ? Passes<16 / kLanes>::to_spectra
                    : system.n == 64 ? Passes<32 / kLanes>::to_spectra
                                     : Passes<64 / kLanes>::to_spectra;
  pass({reinterpret_cast<Complex*>(spectra), system.digits}, b, system.digits, system);
}

}  // namespace

// `extern` is for the traced builds of the tests, which no header declares.
extern const SpectralKernels kSpectralKernels = {kLanes, kFusedMultiplyAdd, multiplier, prepare};

}  // namespace pmns::detail::PMNS_TARGET
