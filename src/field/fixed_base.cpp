#include <atomic>
#include <pmns/fixed_base.hpp>

#include "algorithms/comb.hpp"
#include "algorithms/inverse.hpp"
#include "field/state.hpp"
#include "powm/powm.hpp"
#include "simd/rounding.hpp"
#include "support/probe.hpp"

namespace pmns {

using namespace detail;

namespace {

// `pow` sees an exponent as whole limbs.
std::size_t covered_bits(std::int64_t bits) {
  if (bits < 0 || bits > kMaxTableExponentBits) {
    refuse("the exponents of a fixed base must have from 0 to {} bits, not {}",
           kMaxTableExponentBits, bits);
  }
  return 64 * divide_up(static_cast<std::size_t>(bits), 64);
}

}  // namespace

// A table that is scanned is best small, and one that is read directly is best large, so each kind
// of power has its own. The first takes at most half of the room.
struct FixedBase::State {
  State(const Field& owner, const Element& element, std::size_t bits, std::size_t bytes)
      : field(owner),
        inner(FieldState::of(field)),
        base(element),
        room(bytes),
        scanned_shape(cheapest_comb(*inner.backend, Timing::constant, bits, bytes / 2)),
        direct_shape(
            cheapest_comb(*inner.backend, Timing::variable, bits, bytes - scanned_shape.bytes)),
        scanned(*inner.backend, inner.read(base).data(), scanned_shape, inner.threads) {}

  // A call that finds the table being built takes the other one. It must not wait, since it may be
  // a signal handler on the builder's own thread, or in a child that has no builder.
  const Comb& quickest() const {
    Stage stage = stage_;
    if (stage != Stage::absent || !stage_.compare_exchange_strong(stage, Stage::building)) {
      return stage == Stage::built ? *direct_ : scanned;
    }
    try {
      direct_.emplace(*inner.backend, inner.read(base).data(), direct_shape, inner.threads);
    } catch (...) {
      stage_ = Stage::absent;
      throw;
    }
    stage_ = Stage::built;
    return *direct_;
  }

  void raise(Element& r, const Comb& comb, LimbSpan exponent, std::size_t bits, bool invert) const {
    on_wiped_stack(inner.backend->modulus_limbs(), [&] {
      Buffer power = comb.power(exponent, bits, in_batch ? Threads() : inner.threads);
      if (invert) power = inverted(*inner.backend, power.data());
      inner.store(r, power.data());
    });
  }

  // Lanes need a comb of their own, which a long batch pays for. Returns whether they did the work.
  bool raise_in_lanes(std::span<Element> r, std::span<const mpz_class> exponents) const {
    const Backend& backend = *inner.backend;
    const std::size_t tenths = inner.automatic ? tenths_gained_by_lanes(backend) : 0;
    const std::size_t width = index(lane_kernels(backend.features()).lanes);
    std::size_t bits = 0, all_bits = 0;
    for (const mpz_class& exponent : exponents) {
      if (sgn(exponent) < 0) return false;
      bits = std::max(bits, 64 * limbs_in_place(exponent).size());
      all_bits += 64 * limbs_in_place(exponent).size();
    }
    if (tenths <= 10 || r.size() < 4 * width || bits == 0 || bits > scanned_shape.bits())
      return false;

    const DefaultRounding rounding;
    const auto lanes =
        lane_backend(std::vector<LimbSpan>(width, backend.divisor().limbs()), backend.features());
    const std::size_t groups = divide_up(r.size(), width);
    const CombShape shape = cheapest_comb(*lanes, Timing::constant, bits,
                                          std::min(room / 2, kDefaultTableBytes), groups);
    if (shape.tables == 0) return false;
    // The teeth take a square for each bit, on one thread. A result is exported and imported.
    const std::size_t cost =
        (groups * shape.cost + bits * kMulCost * inner.threads.size()) * width * 10 / tenths +
        r.size() * 6 * kMulCost;
    if (cost > scanned_shape.cost / scanned_shape.bits() * all_bits) return false;

    tell_probe(&Probe::chose, "lanes");
    const Comb comb(*lanes, lanes->element(backend.to_limbs(inner.read(base).data())).data(), shape,
                    {});
    for_each_index(groups, inner.threads, [&](std::size_t group) {
      const DefaultRounding also_here;
      const std::size_t first = group * width, count = std::min(width, r.size() - first);
      std::vector<LimbSpan> limbs(count);
      for (std::size_t i = 0; i < count; ++i) limbs[i] = limbs_in_place(exponents[first + i]);
      on_wiped_stack(backend.modulus_limbs(), [&] {
        const std::vector<Limbs> powers = lanes->values(comb.walk(limbs, bits).data());
        for (std::size_t i = 0; i < count; ++i)
          inner.write(r[first + i], [&](Word* out) { backend.from_limbs(out, powers[i]); });
      });
    });
    return true;
  }

  Field field;
  const FieldState& inner;
  Element base;
  std::size_t room;
  CombShape scanned_shape;
  CombShape direct_shape;
  Comb scanned;

 private:
  enum class Stage { absent, building, built };
  mutable std::atomic<Stage> stage_{Stage::absent};
  mutable std::optional<Comb> direct_;
};

FixedBase::FixedBase(const Field& field, const Element& base, std::int64_t exponent_bits,
                     std::size_t table_bytes)
    : state_(std::make_shared<const State>(field, base, covered_bits(exponent_bits), table_bytes)) {
}

FixedBase::FixedBase(const Field& field, const mpz_class& base, std::int64_t exponent_bits,
                     std::size_t table_bytes)
    : FixedBase(field, field.from_integer(base), exponent_bits, table_bytes) {}

void FixedBase::pow(Element& r, const mpz_class& exponent) const {
  const auto limbs = limbs_in_place(exponent);
  state_->raise(r, state_->scanned, limbs, 64 * limbs.size(), sgn(exponent) < 0);
}

void FixedBase::pow_bytes(Element& r, std::span<const std::uint8_t> exponent) const {
  state_->raise(r, state_->scanned, limbs_of(exponent), 8 * exponent.size(), false);
}

void FixedBase::pow_vartime(Element& r, const mpz_class& exponent) const {
  const std::size_t bits = mpz_sizeinbase(exponent.get_mpz_t(), 2);
  state_->raise(r, state_->quickest(), limbs_in_place(exponent), bits, sgn(exponent) < 0);
}

void FixedBase::pow_batch(std::span<Element> r, std::span<const mpz_class> exponents) const {
  const FieldState& inner = state_->inner;
  bool invertible = false;
  check_items(common_length({r.size(), exponents.size()}), [&](std::size_t i) {
    inner.check_destination(r[i]);
    if (sgn(exponents[i]) < 0 && !std::exchange(invertible, true))
      inverted(*inner.backend, inner.read(state_->base).data());
  });
  if (on_wiped_stack(inner.backend->modulus_limbs(),
                     [&] { return state_->raise_in_lanes(r, exponents); }))
    return;
  for_each_index(r.size(), inner.threads, [&](std::size_t i) { pow(r[i], exponents[i]); });
}

const Field& FixedBase::field() const { return state_->field; }

std::size_t FixedBase::table_bytes() const {
  return state_->scanned_shape.bytes + state_->direct_shape.bytes;
}

}  // namespace pmns
