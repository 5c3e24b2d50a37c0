#pragma once
#include <atomic>
#include <thread>
#include <utility>

#include "simd/buffer.hpp"

namespace pmns::detail {

/// Scratch space that is too large for a thread's stack. The pool starts with one block, and adds
/// another only when a thread finds them all taken. If that fails, the thread waits for one.
class ScratchPool {
 public:
  struct Block {
    Buffer words;
    Block* next = nullptr;
    std::atomic<std::thread::id> last_user;
    /// On lines of its own, as other threads read the rest on their way to their blocks.
    alignas(128) std::atomic<bool> taken{false};

    void give_back() { taken.store(false, std::memory_order_release); }
  };

  explicit ScratchPool(std::size_t words) : words_(words) { add_block({}).give_back(); }
  ~ScratchPool() {
    for (Block* block = first_; block != nullptr;) delete std::exchange(block, block->next);
  }
  ScratchPool(const ScratchPool&) = delete;

  /// A thread tries the block that it last had before any other, since that one is in its cache.
  Block& take() const noexcept {
    const std::thread::id me = std::this_thread::get_id();
    for (;; std::this_thread::yield()) {
      for (const bool any : {false, true}) {
        for (Block* block = first_; block != nullptr; block = block->next) {
          const bool mine = block->last_user.load(std::memory_order_relaxed) == me;
          if (!(mine || any) || block->taken.exchange(true, std::memory_order_acquire)) continue;
          if (!mine) block->last_user.store(me, std::memory_order_relaxed);
          return *block;
        }
      }
      try {
        return add_block(me);
      } catch (const std::bad_alloc&) {
        continue;  // Each block is free again after one multiplication.
      }
    }
  }

 private:
  /// The new block is already taken.
  Block& add_block(std::thread::id user) const {
    auto* block = new Block{Buffer(words_), first_, user, true};
    while (!first_.compare_exchange_weak(block->next, block)) continue;
    return *block;
  }

  std::size_t words_;
  mutable std::atomic<Block*> first_{nullptr};
};

}  // namespace pmns::detail
