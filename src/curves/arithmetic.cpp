#include "curves/arithmetic.hpp"

#include "curves/formulas.hpp"
#include "integer/lanes/lanes.hpp"
#include "parameters/registry.hpp"
#include "red64/scalar.hpp"

namespace pmns::detail::curves {
namespace {

// A PMNS element of magnitude M has |A| <= M (rho - 1), as in docs/internals/bounds.md.
static_assert(kWeierstrassBudget <= (kCurveDelta + 1) * (kCurveDelta + 1) &&
              kMaxMagnitude <= 2 * (kCurveDelta + 1) &&
              round_up(kMaxScalarDegree, kLine) <= kMaxRecordWords);
// On IFMA, a sum of the largest magnitude must be below R too.
static_assert(2 * kMaxMagnitude < 4 * kEdwardsBudget);

// The additions weigh most beside the shortest products, so at this n they are inline.
constexpr int kShortDegree = 5;

// Elements of `Size` coefficients, or with a Size of 0, those of any back end of one lane.
template <int Size>
struct OneLane {
  using Unit = Word;
  static constexpr int kWidth = 1;
  static constexpr int kCapacity = Size != 0 ? round_up(Size, kLine) : kMaxRecordWords;
  static constexpr int kExactBudget = kWeierstrassBudget;

  static int size(const Context& c) { return Size != 0 ? Size : c.size; }

  static void add(const Context& c, Word* r, const Word* a, const Word* b) {
    if (Size == 0) c.ring.combine(r, a, b, false, c.ring.system);
    for (int i = 0; i < Size; ++i) r[i] = a[i] + b[i];
  }
  template <int B>
  static void sub(const Context& c, Word* r, const Word* a, const Word* b) {
    if (Size == 0) c.ring.combine(r, a, b, true, c.ring.system);
    for (int i = 0; i < Size; ++i) r[i] = a[i] - b[i];
  }

  static void copy_where(const Context& c, Word* r, const Word* a, LaneMask lanes) {
    const auto mask = static_cast<Word>(mask_of(lanes & 1));
    for (int i = 0; i < size(c); ++i) r[i] ^= (r[i] ^ a[i]) & mask;
  }

  static void broadcast(const Context& c, Word* to, const Word* record, int elements) {
    std::copy_n(record, elements * size(c), to);
  }
  static void gather(const Context& c, Word* to, const Word* const* records, int elements) {
    broadcast(c, to, records[0], elements);
  }
  static void scatter(const Context& c, Word* const* records, const Word* from, int elements) {
    broadcast(c, records[0], from, elements);
  }
};

Arithmetic on_one_lane(std::shared_ptr<const Backend> backend, std::string name) {
  const int read = backend->direct().operand_words;
  const int words = read != 0 ? read : backend->traits().element_words;
  const bool is_short = backend->spec().kind == Kind::pmns && words == kShortDegree;
  return {std::move(backend),
          is_short ? &kKernelsOf<OneLane<kShortDegree>> : &kKernelsOf<OneLane<0>>, words, words,
          std::move(name)};
}

}  // namespace

Arithmetic pmns_arithmetic(const Parameters& parameters, const Features& features) {
  const int n = parameters.n();
  if (parameters.method() != Method::red64 && parameters.method() != Method::toeplitz) {
    refuse("a curve takes red64 or toeplitz, not {}", to_string(parameters.method()));
  }
  if (n > kMaxScalarDegree) refuse("a curve takes n of at most {}, not {}", kMaxScalarDegree, n);
  if (parameters.system().delta < kCurveDelta) {
    refuse("a curve needs delta of at least {}, not {}", kCurveDelta, parameters.system().delta);
  }
  // A formula has independent products to overlap, so at n = 5 the vector kernel gains nothing.
  BackendOptions options{features};
  options.features.quick_scalar = true;
  std::shared_ptr<const Backend> backend = pmns_backend(parameters, options);
  // With no features, the kernels are always unrolled ones.
  if (backend->direct().system == backend.get()) backend = pmns_backend(parameters, {Features{}});
  return on_one_lane(backend, formatted("PMNS, n = {}", n));
}

Arithmetic limbs_arithmetic(const mpz_class& p, const Features& features) {
  const std::size_t limbs = limbs_in_place(p).size();
  return on_one_lane(kLimbs.make(p, {features}).backend,
                     formatted("Montgomery, {} limb{}", limbs, limbs == 1 ? "" : "s"));
}

// "Magnitudes" in docs/internals/curves.md has the least radix of each.
std::optional<Arithmetic> lane_arithmetic(const mpz_class& p, CurveForm form,
                                          const Features& features, LaneKind kind) {
  if (kind == LaneKind::none) return std::nullopt;
  const bool ifma = kind == LaneKind::ifma;
  const int budget = form == CurveForm::edwards ? kEdwardsBudget : kWeierstrassBudget;
  const LaneKernels& kernels = ifma ? PMNS_IFMA_KERNELS_FOR(features, kIfmaLaneKernels)
                                    : PMNS_KERNELS_FOR(features, kDoubleLaneKernels);
  const long factor = ifma ? 4 * budget : (2 * budget + 1) * lane_factor(limbs_in_place(p)[0], 24);
  const int bits = bit_length(factor * p);
  const int* doubles = std::ranges::lower_bound(kDoubleSizes, divide_up(bits, 24));
  if (ifma ? bits > 52 * kMaxIfmaDigits : doubles == std::end(kDoubleSizes)) return std::nullopt;
  const auto on_doubles = [&] {
    const LaneTile* tile =
        std::ranges::find_if(kernels.tiles, [&](auto& t) { return *doubles % t.block == 0; });
    if (tile == std::end(kernels.tiles)) tile = &kernels.narrow;
    return LaneShape{kernels, tile, *doubles / tile->block, 24};
  };
  const LaneShape shape = ifma ? lane_shape(kernels, bits - 2) : on_doubles();
  const int size = shape.digits();
  return Arithmetic{
      lane_backend(shape, std::vector(index(kernels.lanes), limbs_in_place(p)), features),
      ifma ? &PMNS_IFMA_KERNELS_FOR(features, kCurveIfmaKernels)
           : &PMNS_KERNELS_FOR(features, kCurveDoubleKernels),
      size, ifma ? size : size / 2,
      formatted("Montgomery, {} lanes of {}", kernels.lanes, ifma ? "IFMA" : "doubles")};
}

}  // namespace pmns::detail::curves
