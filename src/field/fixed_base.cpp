#include <atomic>
#include <pmns/fixed_base.hpp>

#include "algorithms/comb.hpp"
#include "algorithms/inverse.hpp"
#include "field/state.hpp"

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
      Buffer power = comb.power(exponent, bits);
      if (invert) power = inverted(*inner.backend, power.data());
      inner.store(r, power.data());
    });
  }

  Field field;
  const FieldState& inner;
  Element base;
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

const Field& FixedBase::field() const { return state_->field; }

std::size_t FixedBase::table_bytes() const {
  return state_->scanned_shape.bytes + state_->direct_shape.bytes;
}

}  // namespace pmns
