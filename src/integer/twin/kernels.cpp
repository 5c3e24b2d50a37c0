// r = (a b + q n) / R with q = -a b / n mod R, in the steps that docs/internals/twin.md numbers.
#include "integer/twin/kernels.hpp"

#include "integer/twin/head.hpp"
#include "integer/twin/tail.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

constexpr int kWidestLeaf = kRegisters == 32 ? 8 : 6;

using HeadPass = void (*)(Complex*, const Complex*, const TwinSystem&);
using LeafPass = void (*)(Complex*, const Spectra3&, const TwinRing&, const TwinPlan&);

struct HeadPasses {
  HeadPass from_digits[2];
  HeadPass to_digits[2];
};

template <int Rows, int Batch>
constexpr HeadPasses kHeadPasses = {
    {Head<0, Rows, Batch>::from_digits, Head<1, Rows, Batch>::from_digits},
    {Head<0, Rows, Batch>::to_digits, Head<1, Rows, Batch>::to_digits}};

// Only eight lanes leave so few vectors that the head has two rows.
PMNS_INLINE const HeadPasses& head_passes(const TwinPlan& plan) {
  const bool odd = plan.columns % 2 != 0;
  if constexpr (kLanes == 8) {
    if (plan.head == 2) return odd ? kHeadPasses<2, 3> : kHeadPasses<2, 2>;
    return odd ? kHeadPasses<4, 3> : kHeadPasses<4, 2>;
  } else {
    if (!odd && kRegisters == 32) return kHeadPasses<4, kRegisters / 16>;
    return kHeadPasses<4, 1>;
  }
}

template <Pointwise Step>
PMNS_INLINE LeafPass leaf_pass(int leaf) {
  return leaf == 2   ? Leaves<2>::pass<Step>
         : leaf == 3 ? Leaves<3>::pass<Step>
         : leaf == 4 ? Leaves<4>::pass<Step>
         : leaf == 6 ? Leaves<6>::pass<Step>
                     : Leaves<kWidestLeaf>::pass<Step>;
}

PMNS_INLINE Complex* vectors(Word* words) { return reinterpret_cast<Complex*>(words); }
PMNS_INLINE const Complex* vectors(const Word* words) {
  return reinterpret_cast<const Complex*>(words);
}

PMNS_INLINE int vector_count(const TwinSystem& system) {
  return system.plan.head * system.plan.columns;
}

// A number's worth of stack, which lasts until the calling function returns.
#define PMNS_SCRATCH(system)                          \
  (static_cast<Complex*>(__builtin_alloca_with_align( \
      sizeof(Complex) * static_cast<std::size_t>(vector_count(system)), 512)))

// Whole transforms. The result may be any of the arguments' digits.
class Transforms {
 public:
  PMNS_INLINE explicit Transforms(const TwinSystem& system)
      : system_(system), head_(head_passes(system.plan)) {}

  template <Pointwise Step = Pointwise::none>
  PMNS_INLINE void forward(int ring, Complex* out, const Complex* digits,
                           const Spectra3& with = {}) const {
    head_.from_digits[ring](out, digits, system_);
    if (system_.plan.middles > 0) middle_passes<false>(out, system_.rings[ring], system_.plan);
    leaf_pass<Step>(system_.plan.leaf)(out, with, system_.rings[ring], system_.plan);
  }

  // Finishes what `forward` with a Pointwise has begun.
  PMNS_INLINE void back(int ring, Complex* digits, Complex* x) const {
    if (system_.plan.middles > 0) middle_passes<true>(x, system_.rings[ring], system_.plan);
    head_.to_digits[ring](digits, x, system_);
  }

  // x = a * b mod R, from a's digits and b's spectrum.
  PMNS_INLINE void times(Complex* x, const Complex* a, const Complex* b) const {
    forward<Pointwise::product>(0, x, a, {b, nullptr, nullptr});
    back(0, x, x);
  }

  // Step 2
  PMNS_INLINE void to_quotient(Complex* q, const Complex* c) const {
    times(q, c, vectors(system_.negated_inverse));
  }

  // Step 3, from the digits of q and the spectra of a and b in ring 1. It overwrites q.
  PMNS_INLINE void divide(Complex* r, Complex* q, const Complex* a, const Complex* b) const {
    forward<Pointwise::two_products>(1, q, q, {vectors(system_.modulus), a, b});
    back(1, r, q);
  }

 private:
  const TwinSystem& system_;
  const HeadPasses& head_;
};

// The spectra of ring 1 wait for nothing, so they fill the gaps between steps that do.
// `digits_of_b` may use the scratch space that it is given.
template <class Digits>
PMNS_INLINE void multiply(Word* r, const Word* a, Digits digits_of_b, const TwinSystem& system) {
  const Transforms transforms(system);
  Complex* q = PMNS_SCRATCH(system);
  Complex* b = PMNS_SCRATCH(system);
  transforms.forward(0, b, digits_of_b(b));
  transforms.times(q, vectors(a), b);
  transforms.forward(1, b, digits_of_b(b));
  transforms.to_quotient(q, q);
  transforms.forward(1, vectors(r), vectors(a));
  transforms.divide(vectors(r), q, vectors(r), b);
}

void mul(Word* r, const Word* a, const Word* b, const TwinSystem& system) {
  multiply(
      r, a, [b](Complex*) PMNS_LAMBDA { return vectors(b); }, system);
}

void sqr(Word* r, const Word* a, const TwinSystem& system) {
  const Transforms transforms(system);
  Complex* q = PMNS_SCRATCH(system);
  transforms.forward<Pointwise::square>(0, q, vectors(a));
  transforms.back(0, q, q);
  transforms.forward(1, vectors(r), vectors(a));
  transforms.to_quotient(q, q);
  transforms.divide(vectors(r), q, vectors(r), vectors(r));
}

void prepare(Word* factor, const Word* b, const TwinSystem& system) {
  const Transforms transforms(system);
  transforms.forward(1, vectors(factor) + vector_count(system), vectors(b));
  transforms.to_quotient(vectors(factor), vectors(b));
  transforms.forward(0, vectors(factor), vectors(factor));
}

void mul_prepared(Word* r, const Word* a, const Word* factor, const TwinSystem& system) {
  const Transforms transforms(system);
  Complex* q = PMNS_SCRATCH(system);
  transforms.times(q, vectors(a), vectors(factor));
  transforms.forward(1, vectors(r), vectors(a));
  transforms.divide(vectors(r), q, vectors(r), vectors(factor) + vector_count(system));
}

void narrow(Word* factor, const Word* b, const TwinSystem& system) {
  for (int i = 0; i < 2 * kLanes * vector_count(system); i += kLanes) {
    store(factor + i / 2, narrowed(load<Reals>(b + i)));
  }
}

void mul_narrowed(Word* r, const Word* a, const Word* factor, const TwinSystem& system) {
  const auto widened = [&](Complex* b) PMNS_LAMBDA {
    for (int i = 0, count = vector_count(system); i < count; ++i) {
      b[i] = {widen(load<HalfReals>(factor + i * kLanes)),
              widen(load<HalfReals>(factor + i * kLanes + kLanes / 2))};
    }
    return b;
  };
  multiply(r, a, widened, system);
}

// Each digit gives up its carry, of at most 1, and takes that of the digit below. None of them runs
// on, and the top digit has none.
template <bool Subtract>
void combine(Word* r, const Word* a, const Word* b, const TwinSystem& system) {
  const Carrier carrier(system.digit_bits);
  const int rows = system.plan.head;
  const std::ptrdiff_t row_words = 2 * kLanes * system.plan.columns;
  Reals below{};
  for (int chain = 0; chain < 2 * rows; ++chain) {
    const std::ptrdiff_t first =
        chain < rows ? chain * row_words : (chain - rows) * row_words + kLanes;
    Reals carry{};
    for (std::ptrdiff_t at = first; at < first + row_words; at += 2 * kLanes) {
      Reals sum = Subtract ? load<Reals>(a + at) - load<Reals>(b + at)
                           : load<Reals>(a + at) + load<Reals>(b + at);
      const Reals next = carrier.take_carry(sum);
      store(r + at, sum + carry);
      carry = next;
    }
    store(r + first,
          load<Reals>(r + first) + as<Reals>(shifted_back<1>(as<Words>(below), as<Words>(carry))));
    below = carry;
  }
}

void spectrum(Word* r, const Word* a, int ring, const TwinSystem& system) {
  Transforms(system).forward(ring, vectors(r), vectors(a));
}

}  // namespace

// `extern` is for the traced builds of the tests, which no header declares.
extern const TwinKernels kTwinKernels = {.lanes = kLanes,
                                         .fused = kFusedMultiplyAdd,
                                         .widest_leaf = kWidestLeaf,
                                         .mul = mul,
                                         .sqr = sqr,
                                         .prepare = prepare,
                                         .mul_prepared = mul_prepared,
                                         .narrow = narrow,
                                         .mul_narrowed = mul_narrowed,
                                         .add = combine<false>,
                                         .sub = combine<true>,
                                         .spectrum = spectrum};

}  // namespace pmns::detail::PMNS_TARGET
