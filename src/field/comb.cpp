#include "field/comb.hpp"

#include <bit>

#include "field/windows.hpp"
#include "parallel/batch.hpp"
#include "support/watch.hpp"

namespace pmns::detail {
namespace {

constexpr std::size_t kMaxTeeth = 16;

// The cost of building a comb is spread over this many powers.
constexpr std::size_t kExpectedPowers = 1 << 14;

// Tables past this size leave the second-level cache, and are this many times slower to read.
constexpr std::size_t kCacheBytes = 512 << 10;
constexpr std::size_t kUncachedScan = 2;

std::size_t cost_of(const Backend& backend, const CombShape& shape) {
  const FactorTraits& factor = backend.traits(shape.form);
  const std::size_t entries = std::size_t{1} << shape.teeth;
  const std::size_t reading = index(factor.scan_cost) *
                              (shape.lookup == Lookup::scan ? entries : 1) *
                              (shape.bytes > kCacheBytes ? kUncachedScan : 1);
  const std::size_t building =
      shape.tables * entries * index(backend.traits().quick.mul_cost + factor.prepare_cost);
  return shape.tables * shape.spacing * (index(factor.mul_cost) + reading) +
         (shape.spacing - 1) * index(backend.traits().sqr_cost) + building / kExpectedPowers;
}

}  // namespace

CombShape cheapest_comb(const Backend& backend, Lookup lookup, std::size_t bits,
                        std::size_t bytes) {
  CombShape best{.lookup = lookup};
  std::size_t least = SIZE_MAX;
  for (const Form form : {Form::quick, Form::compact}) {
    // With one tooth, a comb that is short of room is slower than windows.
    for (std::size_t teeth = 2; teeth <= kMaxTeeth; ++teeth) {
      const std::size_t table_bytes = index(backend.traits(form).words) * sizeof(Word) << teeth;
      const std::size_t lookups = divide_up(bits, teeth);
      for (std::size_t most = std::min(lookups, bytes / table_bytes); most > 0;
           most -= most / 16 + 1) {
        const std::size_t spacing = divide_up(lookups, most);
        const std::size_t tables = divide_up(lookups, spacing);
        const CombShape shape{lookup, form, teeth, spacing, tables, tables * table_bytes};
        const std::size_t cost = cost_of(backend, shape);
        if (cost < least) {
          least = cost;
          best = shape;
        }
      }
    }
  }
  return best;
}

Comb::Comb(const FieldState& state, const Word* base, const CombShape& shape)
    : backend_(*state.backend),
      shape_(shape),
      entries_(shape.tables << shape.teeth, index(backend_.traits(shape.form).words)),
      beyond_(backend_.element()) {
  Word* x = beyond_.data();
  backend_.copy(x, base);
  Rows teeth(backend_, shape.tables * shape.teeth);
  for (std::size_t tooth = 0; tooth < shape.tables * shape.teeth; ++tooth) {
    backend_.copy(teeth[tooth], x);
    for (std::size_t i = 0; i < shape.spacing; ++i) {
      checkpoint();
      backend_.sqr(x, x, Threads::all);
    }
  }
  for_each_index(shape.tables, useful_threads(backend_, shape.tables << shape.teeth, state.threads),
                 state.scheduler, [&](std::size_t table) { fill_table(table, teeth); });
}

// Entry d is the product of the teeth whose bits d has. As d counts up, partial[k] is the product
// for its highest k bits that are set.
void Comb::fill_table(std::size_t table, const Rows& teeth) {
  const int entries = 1 << shape_.teeth;
  const int words = backend_.traits(shape_.form).words;
  Rows factors(shape_.teeth, index(backend_.traits().quick.words));
  for (std::size_t k = 0; k < shape_.teeth; ++k) {
    backend_.prepare(factors[k], teeth[table * shape_.teeth + k], Form::quick);
  }
  Rows partial(backend_, shape_.teeth + 1);
  backend_.copy(partial[0], backend_.one());
  Buffer entry(index(words));
  const std::size_t first = table << shape_.teeth;
  for (std::size_t d = 0; d < index(entries); ++d) {
    checkpoint();
    const std::size_t k = index(std::popcount(d));
    if (d != 0) {
      backend_.mul_prepared(partial[k], partial[k - 1], factors[index(std::countr_zero(d))],
                            Form::quick, Threads::one);
    }
    if (shape_.lookup == Lookup::direct) {
      backend_.prepare(entries_[first + d], partial[k], shape_.form);
    } else {
      backend_.prepare(entry.data(), partial[k], shape_.form);
      backend_.digit_kernels().insert(entries_[first], entries, words, static_cast<int>(d),
                                      entry.data());
    }
  }
}

void Comb::walk(Word* r, std::span<const mp_limb_t> exponent, std::size_t tables) const {
  const std::size_t teeth = shape_.teeth;
  const std::size_t spacing = shape_.spacing;
  const Limbs padded = slice(exponent, 0, tables * teeth * spacing);
  WipedVector<std::size_t> digits;
  digits.reserve(tables * spacing);
  for (std::size_t column = spacing; column-- > 0;) {
    for (std::size_t table = 0; table < tables; ++table) {
      std::size_t digit = 0;
      for (std::size_t k = 0, at = table * teeth * spacing + column; k < teeth;
           ++k, at += spacing) {
        digit |= (padded[at / 64] >> (at % 64) & 1) << k;
      }
      digits.push_back(digit);
    }
  }

  const int words = backend_.traits(shape_.form).words;
  Buffer selected(shape_.lookup == Lookup::scan ? index(words) : 0);
  for (std::size_t step = 0, table = 0; step < digits.size(); ++step) {
    checkpoint();
    if (table == 0 && step > 0) backend_.sqr(r, r, Threads::all);
    const std::size_t next = table + 1 < tables ? table + 1 : 0;
    if (shape_.lookup == Lookup::scan) {
      backend_.digit_kernels().select(selected.data(), entries_[table << teeth], 1 << teeth, words,
                                      static_cast<Word>(digits[step]));
      backend_.mul_prepared(r, r, selected.data(), shape_.form, Threads::all);
    } else {
      if (step + 1 < digits.size()) entries_.prefetch((next << teeth) + digits[step + 1]);
      if (digits[step] != 0) {
        backend_.mul_prepared(r, r, entries_[(table << teeth) + digits[step]], shape_.form,
                              Threads::all);
      }
    }
    table = next;
  }
}

Buffer Comb::power(std::span<const mp_limb_t> exponent, std::size_t bits) const {
  Buffer r = backend_.element();
  backend_.copy(r.data(), backend_.one());
  const std::size_t covered = std::min(bits, shape_.bits());
  if (covered > 0) walk(r.data(), exponent, divide_up(covered, shape_.teeth * shape_.spacing));
  if (covered == bits) return r;

  const Limbs rest = slice(exponent, covered, bits - covered);
  Buffer high = backend_.element();
  if (shape_.lookup == Lookup::scan) {
    detail::power(backend_, high.data(), beyond_.data(), rest, bits - covered, Threads::all);
  } else {
    power_vartime(backend_, high.data(), beyond_.data(), integer_of(rest), Threads::all);
  }
  backend_.mul(r.data(), r.data(), high.data(), Threads::all);
  return r;
}

}  // namespace pmns::detail
