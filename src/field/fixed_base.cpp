#include <mutex>
#include <optional>
#include <pmns/error.hpp>
#include <pmns/fixed_base.hpp>

#include "field/comb.hpp"
#include "field/inverse.hpp"
#include "support/format.hpp"

namespace pmns {

using detail::Buffer;
using detail::Comb;
using detail::CombShape;
using detail::Lookup;

namespace {

// `pow` sees an exponent as whole limbs.
std::size_t covered_bits(std::int64_t bits) {
  if (bits < 0 || bits > kMaxTableExponentBits) {
    throw Error(
        detail::formatted("the exponents of a fixed base must have from 0 to {} bits, not {}",
                          kMaxTableExponentBits, bits));
  }
  return 64 * detail::divide_up(static_cast<std::size_t>(bits), 64);
}

}  // namespace

// A table that is scanned is best small, and one that is read directly is best large, so each kind
// of power has its own. The first takes at most half of the room.
struct FixedBase::State {
  State(const Field& owner, const Element& element, std::size_t bits, std::size_t bytes)
      : field(owner),
        inner(detail::Access::state(field)),
        base(element),
        scanned_shape(cheapest_comb(*inner.backend, Lookup::scan, bits, bytes / 2)),
        direct_shape(
            cheapest_comb(*inner.backend, Lookup::direct, bits, bytes - scanned_shape.bytes)),
        scanned(inner, inner.read(base).data(), scanned_shape) {}

  const Comb& direct() const {
    std::call_once(direct_built_,
                   [&] { direct_.emplace(inner, inner.read(base).data(), direct_shape); });
    return *direct_;
  }

  void store(Element& r, Buffer power, bool invert) const {
    if (invert) power = inverted(*inner.backend, power.data(), detail::Threads::all);
    inner.write(r, [&](detail::Word* out) { inner.backend->copy(out, power.data()); });
  }

  Field field;
  const detail::FieldState& inner;
  Element base;
  CombShape scanned_shape;
  CombShape direct_shape;
  Comb scanned;

 private:
  mutable std::once_flag direct_built_;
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
  const auto limbs = detail::limbs_in_place(exponent);
  state_->store(r, state_->scanned.power(limbs, 64 * limbs.size()), sgn(exponent) < 0);
}

void FixedBase::pow_bytes(Element& r, std::span<const std::uint8_t> exponent) const {
  state_->store(r, state_->scanned.power(detail::limbs_of(exponent), 8 * exponent.size()), false);
}

void FixedBase::pow_vartime(Element& r, const mpz_class& exponent) const {
  const std::size_t bits = mpz_sizeinbase(exponent.get_mpz_t(), 2);
  state_->store(r, state_->direct().power(detail::limbs_in_place(exponent), bits),
                sgn(exponent) < 0);
}

const Field& FixedBase::field() const { return state_->field; }

std::size_t FixedBase::table_bytes() const {
  return state_->scanned_shape.bytes + state_->direct_shape.bytes;
}

}  // namespace pmns
