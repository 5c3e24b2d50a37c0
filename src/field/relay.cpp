// Yao's method. With the exponent in digits d_i of w bits, the leader computes x_i = a^(2^(w i)) by
// squarings alone. The follower multiplies each x_i into bucket d_i, and the power is the product
// of bucket_d^d. Only the follower reads the exponent, and it touches every bucket each time.
#include "field/relay.hpp"

#include <atomic>

#include "field/windows.hpp"
#include "parallel/backoff.hpp"
#include "parallel/batch.hpp"
#include "parallel/tally.hpp"
#include "simd/buckets.hpp"
#include "simd/prefetch.hpp"
#include "support/integers.hpp"

namespace pmns::detail {
namespace {

using namespace std::chrono_literals;

// Below these, handing over and the final products take most of the gain. Compare the rows of
// `pmns bench --ops pow --threads 1,2`.
constexpr std::size_t kLeastModulusLimbs = 48;
constexpr std::size_t kLeastExponentBits = 1024;

// A product and a pass over the buckets take less time than this many squarings.
constexpr std::size_t kWidth = 4;
static_assert(kBuckets == 1 << kWidth);

// The ring holds what the leader makes while a worker wakes. It is announced a few slots at a time,
// because each announcement costs the leader a cache miss.
constexpr std::size_t kSlots = 32;
constexpr std::size_t kBurst = 4;

// How long either side waits for the other at first. Starting a thread takes about 0.1 ms.
constexpr auto kPatience = 300us;

// The product of bucket_d^d, in constant time.
class Buckets {
 public:
  explicit Buckets(const Backend& backend)
      : backend_(backend),
        words_(backend.traits().element_words),
        table_(index(kBuckets * words_)),
        held_(backend.element()),
        partial_(backend.element()) {
    backend.copy(held_.data(), backend.one());
    for (int d = 0; d < kBuckets; ++d) {
      for (int i = 0; i < words_; i += kLine) {
        std::copy_n(backend.one() + i, kLine, table_.data() + i * kBuckets + d * kLine);
      }
    }
  }

  void multiply(Word digit, const Word* x) {
    hold(digit);
    backend_.mul(held_.data(), held_.data(), x, Threads::one);
  }

  // Bucket d is in the partial product from step d down to step 1.
  void multiply_into(Word* r) {
    backend_.copy(partial_.data(), backend_.one());
    for (Word d = kBuckets - 1; d > 0; --d) {
      hold(d);
      backend_.mul(partial_.data(), partial_.data(), held_.data(), Threads::one);
      backend_.mul(r, r, partial_.data(), Threads::one);
    }
  }

 private:
  void hold(Word digit) {
    PMNS_KERNELS_FOR(backend_.features(), kBucketKernels)
        .trade(held_.data(), table_.data(), words_, held_digit_, digit);
    held_digit_ = digit;
  }

  const Backend& backend_;
  int words_;
  Buffer table_;
  Buffer held_;  // the bucket of held_digit_, whose place in the table is out of date
  Buffer partial_;
  Word held_digit_ = 0;
};

class Relay {
 public:
  Relay(const Backend& backend, const Word* a, std::span<const mp_limb_t> exponent,
        std::size_t bits)
      : backend_(backend),
        exponent_(exponent),
        bits_(bits),
        digits_((bits + kWidth - 1) / kWidth),
        words_(index(backend.traits().element_words)),
        ring_(kSlots * words_),
        x_(backend.element()),
        buckets_(backend) {
    backend.copy(x_.data(), a);
  }

  // Leaves in x_ the power for the digits that were not handed over.
  void lead() {
    const auto start = SteadyClock::now();
    std::size_t room = kSlots;
    for (std::size_t i = 0; i < digits_; ++i) {
      for (std::size_t k = 0; k < kWidth && i > 0; ++k) {
        backend_.sqr(x_.data(), x_.data(), Threads::one);
      }
      if (i == room) {
        const auto freed = [&] { return (room = taken_ + kSlots) > i; };
        if (!freed() && !await_follower(freed, start)) return finish_alone(i);
      }
      backend_.copy(slot(i), x_.data());
      if ((i + 1) % kBurst == 0 || i + 1 == digits_) given_.store(i + 1, std::memory_order_release);
      if (i + 1 < room) prefetch<true>(slot(i + 1));
    }
    backend_.copy(x_.data(), backend_.one());
  }

  // Returns when the leader is done, or has given nothing for so long that it must have lost its
  // core. This thread's core is then better left to it.
  void follow() {
    const auto called = [&] { return given_ > taken_ || taken_ == digits_ || abandoned_; };
    while ((spin_until(called) || yield_until(called, 4 * kPatience)) && given_ > taken_) {
 catch_up();
}
 left_ = true;
  }

  // Once both threads are done.
  void finish(Word* r) {
    catch_up();
    buckets_.multiply_into(x_.data());
    backend_.copy(r, x_.data());
  }

  [[nodiscard]] bool abandoned() const { return abandoned_; }
  [[nodiscard]] SteadyClock::duration waited() const { return waited_; }

 private:
  Word* slot(std::size_t i) { return ring_.data() + i % kSlots * words_; }

  // The lines of a slot are in the other core's cache.
  template <bool ForWriting>
  void prefetch(const Word* element) const {
    for (std::size_t i = 0; i < words_; i += kLine) prefetch_line<ForWriting>(element + i);
  }

  void catch_up() {
    for (std::size_t i = taken_, end = given_; i < end; ++i) {
      prefetch<false>(slot(i));
      buckets_.multiply(static_cast<Word>(bits_at(exponent_, i * kWidth, kWidth)), slot(i));
      taken_.store(i + 1, std::memory_order_release);
    }
  }

  // Waiting may take up a part of the time that is less than what the relay saves.
  template <class Condition>
  bool await_follower(Condition holds, SteadyClock::time_point start) {
    const auto since = SteadyClock::now();
    const auto end = since + kPatience + (since - start) / 8 - waited_;
    while (!left_ && !spin_until(holds) && SteadyClock::now() < end) {
    }
    waited_ += SteadyClock::now() - since;
    return holds();
  }

  void finish_alone(std::size_t digit) {
    given_ = digit;
    abandoned_ = true;
    const std::size_t first = digit * kWidth;
    Limbs rest((bits_ - first + 63) / 64);
    for (std::size_t i = 0; i < rest.size(); ++i) {
      rest[i] = bits_at(exponent_, first + 64 * i, 32) |
                bits_at(exponent_, first + 64 * i + 32, 32) << 32;
    }
    power(backend_, x_.data(), x_.data(), rest, bits_ - first, Threads::one);
  }

  const Backend& backend_;
  std::span<const mp_limb_t> exponent_;
  std::size_t bits_;
  std::size_t digits_;
  std::size_t words_;
  Buffer ring_;
  Buffer x_;
  alignas(128) std::atomic<std::size_t> given_{0};
  std::atomic<bool> abandoned_{false};
  SteadyClock::duration waited_{};
  alignas(128) std::atomic<std::size_t> taken_{0};
  std::atomic<bool> left_{false};  // The follower has stopped.
  Buckets buckets_;
};

Backoff& backoff() {
  thread_local Backoff mine;
  return mine;
}

}  // namespace

void relayed_power(const Backend& backend, Word* r, const Word* a,
                   std::span<const mp_limb_t> exponent, std::size_t bits, int threads,
                   Scheduler scheduler) {
  Relay relay(backend, a, exponent, bits);
  const Tally before = tally();
  SteadyClock::time_point led;
  for_each_index(2, threads, scheduler, [&](std::size_t role) {
    if (role == 1) return relay.follow();
    relay.lead();
    led = SteadyClock::now();
  });
  backoff().add_stall(SteadyClock::now() - led);
  if (relay.abandoned()) {
    backoff().add_stall(relay.waited());
    tally() = before;
    tally().add(1);
  }
  relay.finish(r);
}

void threaded_power(const Backend& backend, Word* r, const Word* a,
                    std::span<const mp_limb_t> exponent, std::size_t bits, int threads,
                    Scheduler scheduler) {
  if (backend.modulus_limbs() < kLeastModulusLimbs || bits < kLeastExponentBits) {
    return power(backend, r, a, exponent, bits, Threads::all);
  }
  Buffer x = backend.element();
  if (threads == 1 || backend.traits().parts > 1) {
    power(backend, x.data(), a, exponent, bits, Threads::all);
  } else if (backoff().resting()) {
    tally().add(1);
    power(backend, x.data(), a, exponent, bits, Threads::one);
  } else {
    relayed_power(backend, x.data(), a, exponent, bits, threads, scheduler);
  }
  // A PMNS shows its coefficients, and those must not depend on which way the power went.
  if (backend.representatives() != nullptr) {
    backend.from_limbs(x.data(), backend.to_limbs(x.data()), Threads::one);
  }
  backend.copy(r, x.data());
}

}  // namespace pmns::detail
