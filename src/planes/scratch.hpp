#pragma once
#include <atomic>
#include <thread>

#include "simd/buffer.hpp"

namespace pmns::detail {

/// Scratch space that is too large for a thread's stack. The pool starts with one block, and adds
/// another only when a thread finds them all taken. If that fails, the thread waits for one.
class ScratchPool {
  struct Block;

 public:
  /// With no words, the pool is empty and a lease costs nothing.
  explicit ScratchPool(int words);
  ~ScratchPool();
  ScratchPool(const ScratchPool&) = delete;
  ScratchPool& operator=(const ScratchPool&) = delete;

  class Lease {
   public:
    explicit Lease(const ScratchPool& pool) noexcept
        : block_(pool.words_ == 0 ? nullptr : pool.take()) {}
    ~Lease() {
      if (block_ != nullptr) block_->taken.store(false, std::memory_order_release);
    }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    /// Null if the pool is empty.
    [[nodiscard]] Word* words() const { return block_ == nullptr ? nullptr : block_->words.data(); }

   private:
    Block* block_;
  };

 private:
  struct Block {
    Buffer words;
    Block* next = nullptr;
    std::atomic<std::thread::id> last_user;
    /// On lines of its own, as other threads read the rest on their way to their blocks.
    alignas(128) std::atomic<bool> taken{false};
  };

  Block* take() const noexcept;
  Block* add_block(std::thread::id user) const;

  int words_;
  mutable std::atomic<Block*> first_{nullptr};
};

}  // namespace pmns::detail
