#include "algorithms/comb.hpp"

#include "algorithms/products.hpp"
#include "algorithms/windows.hpp"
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
                              (shape.timing == Timing::constant ? entries : 1) *
                              (shape.bytes > kCacheBytes ? kUncachedScan : 1);
  const std::size_t building =
      shape.tables * entries * index(backend.traits().quick.mul_cost + factor.prepare_cost);
  return shape.tables * shape.spacing * (index(factor.mul_cost) + reading) +
         (shape.spacing - 1) * index(backend.traits().sqr_cost) + building / kExpectedPowers;
}

}  // namespace

CombShape cheapest_comb(const Backend& backend, Timing timing, std::size_t bits,
                        std::size_t bytes) {
  CombShape best{.timing = timing};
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
        const CombShape shape{timing, form, teeth, spacing, tables, tables * table_bytes};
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

Comb::Comb(const Backend& backend, const Word* base, const CombShape& shape, Threads threads)
    : backend_(backend), shape_(shape), beyond_(backend.copy_of(base)) {
  const int words = backend.traits(shape.form).words;
  if (shape.timing == Timing::variable) entries_ = {shape.tables << shape.teeth, index(words)};
  while (shape.timing == Timing::constant && secret_tables_.size() < shape.tables) {
    secret_tables_.emplace_back(backend, std::size_t{1} << shape.teeth, words);
  }
  Word* x = beyond_.data();
  Rows teeth(backend_, shape.tables * shape.teeth);
  for (std::size_t tooth = 0; tooth < shape.tables * shape.teeth; ++tooth) {
    backend_.copy(teeth[tooth], x);
    for (std::size_t i = 0; i < shape.spacing; ++i) {
      checkpoint();
      backend_.sqr(x, x);
    }
  }
  for_each_index(shape.tables, useful_threads(backend_, shape.tables << shape.teeth, threads),
                 [&](std::size_t table) { fill_table(table, teeth); });
}

// Entry d is the product of the teeth whose bits d has. As d counts up, partial[k] is the product
// for its highest k bits that are set.
void Comb::fill_table(std::size_t table, const Rows& teeth) {
  Rows factors(shape_.teeth, index(backend_.traits().quick.words));
  for (std::size_t k = 0; k < shape_.teeth; ++k) {
    backend_.prepare(factors[k], teeth[table * shape_.teeth + k], Form::quick);
  }
  Rows partial(backend_, shape_.teeth + 1);
  backend_.copy(partial[0], backend_.one());
  Buffer entry(index(backend_.traits(shape_.form).words));
  const std::size_t first = table << shape_.teeth;
  for (std::size_t d = 0; d < std::size_t{1} << shape_.teeth; ++d) {
    checkpoint();
    const std::size_t k = index(std::popcount(d));
    if (d != 0) {
      backend_.mul_prepared(partial[k], partial[k - 1], factors[index(std::countr_zero(d))],
                            Form::quick);
    }
    if (shape_.timing == Timing::variable) {
      backend_.prepare(entries_[first + d], partial[k], shape_.form);
    } else {
      backend_.prepare(entry.data(), partial[k], shape_.form);
      secret_tables_[table].set(d, entry.data());
    }
  }
}

void Comb::walk(Word* r, LimbSpan exponent, std::size_t tables) const {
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

  Buffer selected(index(backend_.traits(shape_.form).words));
  for (std::size_t step = 0, table = 0; step < digits.size(); ++step) {
    checkpoint();
    if (table == 0 && step > 0) backend_.sqr(r, r);
    const std::size_t next = table + 1 < tables ? table + 1 : 0;
    if (shape_.timing == Timing::constant) {
      secret_tables_[table].read(selected.data(), digits[step]);
      backend_.mul_prepared(r, r, selected.data(), shape_.form);
    } else {
      if (step + 1 < digits.size()) entries_.prefetch((next << teeth) + digits[step + 1]);
      if (digits[step] != 0) {
        backend_.mul_prepared(r, r, entries_[(table << teeth) + digits[step]], shape_.form);
      }
    }
    table = next;
  }
}

Buffer Comb::power(LimbSpan exponent, std::size_t bits) const {
  Buffer r = backend_.copy_of(backend_.one());
  const std::size_t covered = std::min(bits, shape_.bits());
  if (covered > 0) walk(r.data(), exponent, divide_up(covered, shape_.teeth * shape_.spacing));
  if (covered == bits) return r;

  const Limbs rest = slice(exponent, covered, bits - covered);
  Buffer high = backend_.element();
  if (shape_.timing == Timing::constant) {
    detail::power(backend_, high.data(), beyond_.data(), rest, bits - covered);
  } else {
    power_vartime(backend_, high.data(), beyond_.data(), integer_of(rest));
  }
  backend_.mul(r.data(), r.data(), high.data());
  return r;
}

}  // namespace pmns::detail
