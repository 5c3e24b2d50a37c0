#include "algorithms/products.hpp"
#include "support/watch.hpp"

namespace pmns::detail {
namespace {

// A rank is an exponent's length and then its top bits, so ranks are in the order of their
// exponents, but for ties.
constexpr std::size_t kRankBits = 40;
constexpr std::size_t kMaxExponentBits = (std::size_t{1} << (64 - kRankBits)) - 1;

struct Ranked {
  std::uint64_t rank = 0;  // 0 once the exponent is
  std::size_t term = 0;

  [[nodiscard]] std::size_t bits() const { return rank >> kRankBits; }
  [[nodiscard]] mp_size_t limbs() const { return static_cast<mp_size_t>(divide_up(bits(), 64)); }
};

std::uint64_t rank_of(const mp_limb_t* exponent, mp_size_t limbs) {
  auto size = static_cast<std::size_t>(limbs);
  while (size > 0 && exponent[size - 1] == 0) --size;
  if (size == 0) return 0;
  const std::size_t bits = 64 * size - index(std::countl_zero(exponent[size - 1]));
  return bits << kRankBits | bits_at({exponent, size}, bits - std::min(bits, kRankBits), kRankBits);
}

// A heap of a fixed size. Where the standard library would pop and push, this makes one pass, with
// no branch on the ranks on the way down.
class Heap {
 public:
  explicit Heap(std::vector<Ranked> entries) : entries_(std::move(entries)) {
    entries_.resize(entries_.size() | 1);  // Every parent has two children.
    std::ranges::make_heap(entries_, {}, &Ranked::rank);
  }

  Ranked& top() { return entries_[0]; }

  // Puts `entry` in, and takes the largest out.
  Ranked exchange(const Ranked& entry) {
    const Ranked largest = entries_[0];
    if (entry.rank >= largest.rank) return entry;
    std::size_t hole = 0;
    for (std::size_t child = 1; child < entries_.size(); child = 2 * hole + 1) {
      child += static_cast<std::size_t>(entries_[child + 1].rank > entries_[child].rank);
      entries_[hole] = entries_[child];
      hole = child;
    }
    for (; hole > 0 && entries_[(hole - 1) / 2].rank < entry.rank; hole = (hole - 1) / 2) {
      entries_[hole] = entries_[(hole - 1) / 2];
    }
    entries_[hole] = entry;
    return largest;
  }

 private:
  std::vector<Ranked> entries_;
};

// r times the product of the terms never changes, while their exponents fall to zero.
void group_product(const Backend& backend, Word* r, std::span<const Term> terms,
                   std::size_t longest) {
  const std::size_t limbs = divide_up(longest, 64);
  Rows bases(backend, terms.size());
  Limbs exponents(terms.size() * limbs);
  const auto exponent = [&](std::size_t term) { return &exponents[term * limbs]; };
  std::vector<Ranked> ranks(terms.size());
  for (std::size_t i = 0; i < terms.size(); ++i) {
    backend.copy(bases[i], terms[i].base);
    std::ranges::copy(terms[i].exponent, exponent(i));
    ranks[i] = {rank_of(exponent(i), static_cast<mp_size_t>(limbs)), i};
  }

  Heap heap(std::move(ranks));
  backend.copy(r, backend.one());
  for (Ranked first = heap.exchange({}); first.rank != 0;) {
    checkpoint();
    Ranked& second = heap.top();
    const mp_size_t size = first.limbs();
    if (first.rank == second.rank &&
        mpn_cmp(exponent(first.term), exponent(second.term), size) < 0) {
      std::swap(first.term, second.term);
    }
    Word* x = bases[first.term];
    mp_limb_t* e = exponent(first.term);
    if (second.rank == 0 || first.bits() > second.bits() + 1) {
      // x^e = x^(e mod 2) (x^2)^(e / 2), where subtracting would take long.
      if (mpn_rshift(e, e, size, 1) != 0) backend.mul(r, r, x);
      if (first.bits() > 1) backend.sqr(x, x);
      first = heap.exchange({rank_of(e, size), first.term});
    } else {
      // x^e y^f = x^(e - f) (xy)^f
      Word* y = bases[second.term];
      mpn_sub_n(e, e, exponent(second.term), size);
      first = heap.exchange({rank_of(e, size), first.term});
      bases.prefetch(heap.top().term);
      backend.mul(y, y, x);
    }
  }
}

}  // namespace

ProductPlan plan_bos_coster(const Backend& backend, const Workload& work) {
  const std::size_t term_bytes =
      index(backend.traits().element_words) * sizeof(Word) + work.longest / 8;
  const std::size_t fitting = kProductBytes / term_bytes;
  if (fitting == 0 || work.longest > kMaxExponentBits) return {};
  const std::size_t threads = std::min(work.terms, work.threads.size());
  const std::size_t rounds = divide_up(work.terms, fitting * threads);
  const std::size_t groups = std::min(work.terms, rounds * threads);
  // Among n random exponents a step removes 0.82 log2(n) bits, as counted for n from 4 to 16,000.
  // `log` is 16 log2(n), to within 2.
  const std::size_t n = work.terms / groups;
  const std::size_t whole = 63 - index(std::countl_zero(n));
  const std::size_t log = 16 * whole + (16 * n >> whole) - 16;
  const std::size_t steps = work.bits * 20 / std::max<std::size_t>(log, 1) + work.terms;
  // The heap takes about 40 ns at any size, and mont52 about (limbs^2 + 120) / 4 ns for a product.
  const std::size_t limbs = backend.modulus_limbs();
  const std::size_t heap = kMulCost * (140 + work.longest / 32) / (limbs * limbs + 120);
  const std::size_t step = kMulCost + heap + index(backend.traits().compact.scan_cost);
  const std::size_t cost = (steps * step + work.terms * kRoomCost) / threads +
                           rounds * (work.longest - work.bits / work.terms) * kMulCost;
  return plan_by_groups(backend, cost, groups, work.threads,
                        [&](Word* r, std::span<const Term> group) {
                          group_product(backend, r, group, work.longest);
                        });
}

}  // namespace pmns::detail
