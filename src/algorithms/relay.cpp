// One constant-time power on two cores: one thread squares while the other multiplies.
//
// Yao's method. With the exponent in digits d_i of w bits, the leader computes x_i = a^(2^(w i)) by
// squarings alone. The follower multiplies each x_i into bucket d_i, and the power is the product
// of bucket_d^d. Each multiplication touches every bucket.

#include <utility>

#include "algorithms/windows.hpp"
#include "parallel/waiting.hpp"
#include "simd/stream.hpp"
#include "support/probe.hpp"
#include "support/watch.hpp"

namespace pmns::detail {
namespace {

// Below these, handing over and the final products take most of the gain. Compare the rows of
// `pmns bench --ops pow --threads 1,2`.
constexpr std::size_t kLeastModulusLimbs = 48;
constexpr std::size_t kLeastExponentBits = 1024;

// A product and a pass over the buckets take less time than this many squarings.
constexpr std::size_t kWidth = 4;
static_assert(kBuckets == 1 << kWidth);

// The ring holds what the leader makes while a worker wakes. It is announced a few slots at a time,
// because each announcement costs the leader a fence and a cache miss.
constexpr std::size_t kSlots = 32;
constexpr std::size_t kBurst = 4;

// The leader never waits. While the ring is full it fills buckets of its own, which is slower than
// windows, so it turns to those once it has done one digit in this many.
constexpr std::size_t kOwnShare = 4;

// A leader that gives nothing for this long has lost its core, and could use the follower's.
constexpr std::chrono::microseconds kPatience{2500};

// The product of bucket_d^d, in constant time.
class SecretBuckets {
 public:
  explicit SecretBuckets(const Backend& backend)
      : backend_(backend),
        words_(backend.traits().element_words),
        table_(index(kBuckets * words_)),
        held_(backend.copy_of(backend.one())),
        partial_(backend.element()) {
    for (int d = 0; d < kBuckets; ++d) {
      for (int i = 0; i < words_; i += kLine) {
        std::copy_n(backend.one() + i, kLine, table_.data() + i * kBuckets + d * kLine);
      }
    }
  }

  void multiply(Word digit, const Word* x) {
    hold(digit);
    backend_.mul(held_.data(), held_.data(), x);
  }

  // Bucket d is in the partial product from step d down to step 1.
  void multiply_into(Word* r) {
    backend_.copy(partial_.data(), backend_.one());
    for (Word d = kBuckets - 1; d > 0; --d) {
      hold(d);
      backend_.mul(partial_.data(), partial_.data(), held_.data());
      backend_.mul(r, r, partial_.data());
    }
  }

 private:
  void hold(Word digit) {
    backend_.table_kernels().trade(held_.data(), table_.data(), words_, held_digit_, digit);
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
  Relay(const Backend& backend, const Word* a, LimbSpan exponent, std::size_t bits)
      : backend_(backend),
        exponent_(exponent),
        bits_(bits),
        digits_((bits + kWidth - 1) / kWidth),
        words_(index(backend.traits().element_words)),
        ring_(kSlots * words_),
        x_(backend.copy_of(a)),
        buckets_(backend) {}

  // Leaves in x_ the power for the digits that went into no bucket.
  void lead() {
    std::size_t filled = 0;
    std::size_t room = kSlots;
    for (std::size_t i = 0; i < digits_; ++i) {
      checkpoint();
      for (std::size_t k = 0; k < kWidth && i > 0; ++k) {
        backend_.sqr(x_.data(), x_.data());
      }
      if (filled == room) room = taken_ + kSlots;
      if (filled < room) {
        stream_copy(slot(filled), x_.data(), words_);
        places_[filled % kSlots] = i;
        if (++filled % kBurst == 0) announce(filled);
      } else if (i - filled < digits_ / kOwnShare && !left_) {
        if (!own_buckets_) own_buckets_.emplace(backend_);
        own_buckets_->multiply(digit(i), x_.data());
      } else {
        stop(filled);
        return finish_alone(i);
      }
    }
    stop(filled);
    backend_.copy(x_.data(), backend_.one());
  }

  void follow() {
    const auto called = [&] { return given_ > taken_ || stopped_; };
    while (!stopped_ && (spin_until(called) || yield_until(called, kPatience))) catch_up();
    left_ = true;
  }

  // Once both threads are done.
  void finish(Word* r) {
    catch_up();
    buckets_.multiply_into(x_.data());
    if (own_buckets_) own_buckets_->multiply_into(x_.data());
    backend_.copy(r, x_.data());
  }

  [[nodiscard]] bool abandoned() const { return abandoned_; }

 private:
  Word* slot(std::size_t i) { return ring_.data() + i % kSlots * words_; }
  [[nodiscard]] Word digit(std::size_t i) const {
    return static_cast<Word>(bits_at(exponent_, i * kWidth, kWidth));
  }

  void announce(std::size_t slots) {
    finish_streams();
    given_.store(slots, std::memory_order_release);
  }

  void stop(std::size_t slots) {
    announce(slots);
    stopped_ = true;
  }

  void catch_up() {
    for (std::size_t i = taken_, end = given_; i < end; ++i) {
      for (std::size_t k = 0; k < words_; k += kLine) __builtin_prefetch(slot(i) + k);
      buckets_.multiply(digit(places_[i % kSlots]), slot(i));
      taken_.store(i + 1, std::memory_order_release);
    }
  }

  void finish_alone(std::size_t done) {
    abandoned_ = true;
    const std::size_t first = done * kWidth;
    const Limbs rest = slice(exponent_, first, bits_ - first);
    power(backend_, x_.data(), x_.data(), rest, bits_ - first);
  }

  const Backend& backend_;
  LimbSpan exponent_;
  std::size_t bits_;
  std::size_t digits_;
  std::size_t words_;
  Buffer ring_;
  Buffer x_;
  bool abandoned_ = false;
  alignas(128) std::optional<SecretBuckets> own_buckets_;
  alignas(128) std::array<std::size_t, kSlots> places_{};  // of each slot's digit in the exponent
  alignas(128) std::atomic<std::size_t> given_{0};
  std::atomic<bool> stopped_{false};
  alignas(128) std::atomic<std::size_t> taken_{0};
  std::atomic<bool> left_{false};  // The follower has stopped.
  SecretBuckets buckets_;
};

thread_local Backoff relay_backoff;

}  // namespace

void relayed_power(const Backend& backend, Word* r, const Word* a, LimbSpan exponent,
                   std::size_t bits, Threads threads) {
  Relay relay(backend, a, exponent, bits);
  SteadyClock::time_point led;
  Probe* const told = std::exchange(probe, nullptr);  // A follower that came late did not share.
  for_each_index(2, threads, [&](std::size_t role) {
    if (role == 1) return on_wiped_stack(backend.modulus_limbs(), [&] { relay.follow(); });
    relay.lead();
    led = SteadyClock::now();
  });
  relay_backoff.add_stall(SteadyClock::now() - led);
  probe = told;
  tell_probe(&Probe::shared, relay.abandoned() ? 1 : 2);
  relay.finish(r);
}

void threaded_power(const Backend& backend, Word* r, const Word* a, LimbSpan exponent,
                    std::size_t bits, Threads threads) {
  on_wiped_stack(backend.modulus_limbs(), [&] {
    const bool may_relay =
        backend.modulus_limbs() >= kLeastModulusLimbs && bits >= kLeastExponentBits;
    const bool relays = may_relay && threads.count > 1 && backend.traits().parts == 1;
    if (relays && !relay_backoff.resting()) {
      relayed_power(backend, r, a, exponent, bits, threads);
    } else {
      if (relays) tell_probe(&Probe::shared, 1);
      power(backend, r, a, exponent, bits);
    }
    // A PMNS shows its coefficients, and those must not depend on which way the power went.
    if (may_relay && backend.spec().kind == Kind::pmns) backend.from_limbs(r, backend.to_limbs(r));
  });
}

}  // namespace pmns::detail
