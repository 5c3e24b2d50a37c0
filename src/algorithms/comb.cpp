#include "algorithms/comb.hpp"

#include "algorithms/products.hpp"
#include "algorithms/windows.hpp"
#include "support/watch.hpp"

namespace pmns::detail {
namespace {

constexpr std::size_t kMaxTeeth = 16;

// Tables of up to 2^this many bytes cost only their time.
constexpr int kFreeBits = 22;

// Tables past this size leave the second-level cache, and are this many times slower to read.
constexpr std::size_t kCacheBytes = 512 << 10;
constexpr std::size_t kUncachedScan = 2;

// Of a power that reads the first `tables`.
std::size_t walk_cost(const Backend& backend, const CombShape& shape, std::size_t tables) {
  const FactorTraits& factor = backend.traits(shape.form);
  const std::size_t reading =
      (index(factor.scan_cost) << (shape.timing == Timing::constant ? shape.teeth : 0)) *
      (shape.bytes > kCacheBytes ? kUncachedScan : 1);
  return tables * shape.spacing * (index(factor.mul_cost) + reading) +
         (shape.spacing - 1) * index(backend.traits().sqr_cost);
}

}  // namespace

CombShape cheapest_comb(const Backend& backend, Timing timing, std::size_t bits, std::size_t bytes,
                        std::size_t powers) {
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
        CombShape shape{timing, form, teeth, spacing, tables, tables * table_bytes};
        const auto entry =
            index(backend.traits().quick.mul_cost + backend.traits(form).prepare_cost);
        shape.cost = walk_cost(backend, shape, tables) + (tables << teeth) * entry / powers;
        std::size_t price = shape.cost;
        for (std::size_t over = (shape.bytes - 1) >> kFreeBits; over > 0; over /= 2)
          price += price / 8;
        if (price < least) {
          least = price;
          best = shape;
        }
      }
    }
  }
  return best;
}

Comb::Comb(const Backend& backend, const Word* base, const CombShape& shape, Threads threads)
    : backend_(backend), shape_(shape), base_(backend.copy_of(base)), beyond_(base_) {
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

Buffer Comb::walk(PerLane exponents, std::size_t bits) const {
  Buffer product = backend_.copy_of(backend_.one());
  if (bits == 0) return product;
  const std::size_t teeth = shape_.teeth, spacing = shape_.spacing;
  const std::size_t tables = divide_up(bits, teeth * spacing), steps = tables * spacing;
  WipedVector<std::size_t> digits(steps * backend_.lanes());
  for (std::size_t lane = 0; lane < exponents.size(); ++lane) {
    const Limbs padded = slice(exponents[lane], 0, steps * teeth);
    std::size_t* next = &digits[lane * steps];
    for (std::size_t column = spacing; column-- > 0;) {
      for (std::size_t table = 0; table < tables; ++table) {
        std::size_t digit = 0;
        for (std::size_t k = 0, at = table * teeth * spacing + column; k < teeth;
             ++k, at += spacing) {
          digit |= (padded[at / 64] >> (at % 64) & 1) << k;
        }
        *next++ = digit;
      }
    }
  }

  Word* r = product.data();
  Buffer selected(index(backend_.traits(shape_.form).words));
  for (std::size_t step = 0, table = 0; step < steps; ++step) {
    checkpoint();
    if (table == 0 && step > 0) backend_.sqr(r, r);
    const std::size_t next = table + 1 < tables ? table + 1 : 0;
    if (shape_.timing == Timing::constant) {
      secret_tables_[table].read(selected.data(), backend_.lanes(),
                                 [&](std::size_t lane) { return digits[lane * steps + step]; });
      backend_.mul_prepared(r, r, selected.data(), shape_.form);
    } else {
      if (step + 1 < steps) entries_.prefetch((next << teeth) + digits[step + 1]);
      if (digits[step] != 0) {
        backend_.mul_prepared(r, r, entries_[(table << teeth) + digits[step]], shape_.form);
      }
    }
    table = next;
  }
  return product;
}

Buffer Comb::power(LimbSpan exponent, std::size_t bits, Threads threads) const {
  // A comb for far longer exponents takes more squares than windows would, at about 7 bits each.
  std::size_t covered = std::min(bits, shape_.bits());
  if (covered > 0 &&
      walk_cost(backend_, shape_, divide_up(covered, shape_.teeth * shape_.spacing)) >
          covered * index(backend_.traits().sqr_cost + kMulCost / 7))
    covered = 0;
  Buffer r = walk({&exponent, 1}, covered);
  if (covered == bits) return r;

  const Limbs rest = slice(exponent, covered, bits - covered);
  const Word* base = (covered == 0 ? base_ : beyond_).data();
  Buffer high = backend_.element();
  if (shape_.timing == Timing::constant) {
    threaded_power(backend_, high.data(), base, rest, bits - covered, threads);
  } else {
    power_vartime(backend_, high.data(), base, integer_of(rest));
  }
  if (covered == 0) return high;
  backend_.mul(r.data(), r.data(), high.data());
  return r;
}

}  // namespace pmns::detail
