#include "algorithms/products.hpp"
#include "support/watch.hpp"

namespace pmns::detail {
namespace {

constexpr std::size_t kMaxWidth = 16;
constexpr std::size_t kMaxWindowsPerPass = 64;

struct BucketPlan {
  std::size_t width = 1;
  std::size_t windows_per_pass = 1;
  std::size_t slices = 1;  // of the terms, where there are more threads than windows
  std::size_t cost = SIZE_MAX;
};

// One thread's buckets. An empty one stands for 1, so that the first base to fall in it is copied.
class Buckets {
 public:
  Buckets(const Backend& backend, const BucketPlan& plan)
      : backend_(backend),
        width_(plan.width),
        buckets_(backend, plan.windows_per_pass << plan.width),
        filled_(plan.windows_per_pass << plan.width),
        base_(backend, plan.windows_per_pass),
        running_(backend, 2) {}

  // Sorts the bases by their digits in `count` windows, from window `first` on.
  void fill(std::span<const Term> terms, std::size_t first, std::size_t count) {
    std::ranges::fill(filled_, 0);
    std::array<std::size_t, kMaxWindowsPerPass> targets{};
    for (const Term& term : terms) {
      checkpoint();
      std::size_t products = 0;
      for (std::size_t window = 0; window < count; ++window) {
        const std::size_t digit = bits_at(term.exponent, (first + window) * width_, width_);
        if (digit == 0) continue;
        const std::size_t bucket = (window << width_) + digit;
        if (filled_[bucket] != 0) {
          targets[products++] = bucket;
        } else {
          filled_[bucket] = 1;
          backend_.copy(buckets_[bucket], term.base);
        }
      }
      if (products == 0) continue;
      buckets_.prefetch(targets[0]);
      base_.set(term.base);
      for (std::size_t i = 0; i < products; ++i) {
        if (i + 1 < products) buckets_.prefetch(targets[i + 1]);
        base_.times(buckets_[targets[i]], buckets_[targets[i]]);
      }
    }
  }

  // r = the product of bucket d to the power d, which is that of the running products from the top.
  void total(Word* r, std::size_t window) {
    const std::size_t zero = window << width_;
    std::size_t top = zero + (std::size_t{1} << width_) - 1;
    while (top > zero && filled_[top] == 0) --top;
    backend_.copy(r, backend_.one());
    Word* running = buckets_[top];
    bool changed = true;
    for (std::size_t bucket = top; bucket > zero; --bucket) {
      checkpoint();
      buckets_.prefetch(bucket - 1);
      if (changed) running_.set(running);
      running_.times(r, r);
      changed = filled_[bucket - 1] != 0;
      if (changed) running_.times(running, buckets_[bucket - 1]);
    }
  }

 private:
  const Backend& backend_;
  std::size_t width_;
  Rows buckets_;
  std::vector<char> filled_;
  SharedFactor base_;
  SharedFactor running_;
};

Buffer bucket_product(const Backend& backend, std::span<const Term> terms, const Workload& work,
                      const BucketPlan& plan) {
  const std::size_t windows = divide_up(work.longest, plan.width);
  const std::size_t passes = divide_up(windows, plan.windows_per_pass);
  const std::size_t jobs = passes * plan.slices;
  Rows totals(backend, windows * plan.slices);
  std::atomic<std::size_t> next{0};
  for_each_index(std::min(jobs, work.threads.size()), work.threads, [&](std::size_t /*thread*/) {
    if (next >= jobs) return;
    Buckets buckets(backend, plan);
    for (std::size_t job = next++; job < jobs; job = next++) {
      const std::size_t slice = job / passes;
      const std::size_t first = windows * (job % passes) / passes;
      const std::size_t count = windows * (job % passes + 1) / passes - first;
      buckets.fill(part_of(terms, slice, plan.slices), first, count);
      for (std::size_t i = 0; i < count; ++i) {
        buckets.total(totals[(first + i) * plan.slices + slice], i);
      }
    }
  });

  Buffer product = backend.copy_of(backend.one());
  Word* r = product.data();
  for (std::size_t window = windows; window-- > 0;) {
    checkpoint();
    for (std::size_t slice = 0; slice < plan.slices; ++slice) {
      backend.mul(r, r, totals[window * plan.slices + slice]);
    }
    for (std::size_t i = 0; i < plan.width && window > 0; ++i) backend.sqr(r, r);
  }
  return product;
}

}  // namespace

ProductPlan plan_buckets(const Backend& backend, const Workload& work) {
  const std::size_t bucket_bytes = index(backend.traits().element_words) * sizeof(Word);
  const std::size_t threads = work.threads.size();
  BucketPlan best;
  for (std::size_t width = 1; width <= kMaxWidth && (work.terms >> (width - 1)) > 0; ++width) {
    const std::size_t buckets = (std::size_t{1} << width) - 1;
    const std::size_t windows = divide_up(work.longest, width);
    const std::size_t slices = divide_up(threads, windows);
    const std::size_t terms = divide_up(work.terms, slices);
    // The terms that reach a window, on average, less those that find their bucket empty.
    const std::size_t reaching = divide_up(work.bits, work.longest * slices);
    const std::size_t products = reaching - std::min(reaching, buckets) * 3 / 4;
    const std::size_t fitting = kProductBytes / (bucket_bytes << width);
    for (std::size_t each = 1; each <= std::min({windows, fitting, kMaxWindowsPerPass}); ++each) {
      const std::size_t passes = divide_up(windows, each);
      const std::size_t window = products * shared_factor_cost(backend, each) / each +
                                 buckets * shared_factor_cost(backend, 2);
      const std::size_t pass =
          windows * window / passes + terms * index(backend.traits().compact.scan_cost);
      // A bucket is written as well as read, so its room costs twice.
      const std::size_t cost = divide_up(passes * slices, threads) * pass +
                               2 * each * buckets * kRoomCost +
                               work.longest * index(backend.traits().sqr_cost);
      if (cost < best.cost) best = {width, each, slices, cost};
    }
  }
  return {best.cost, [&, best](std::span<const Term> terms) {
            return bucket_product(backend, terms, work, best);
          }};
}

}  // namespace pmns::detail
