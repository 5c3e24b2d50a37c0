#include "planes/scratch.hpp"

#include <new>
#include <utility>

#include "support/integers.hpp"

namespace pmns::detail {

ScratchPool::ScratchPool(int words) : words_(words) {
  if (words > 0) add_block({})->taken = false;
}

ScratchPool::~ScratchPool() {
  for (Block* block = first_; block != nullptr;) delete std::exchange(block, block->next);
}

// The new block is already taken.
ScratchPool::Block* ScratchPool::add_block(std::thread::id user) const {
  auto* block = new Block{Buffer(index(words_)), first_, user, true};
  while (!first_.compare_exchange_weak(block->next, block)) continue;
  return block;
}

// A thread tries the block that it last had before any other, since that one is in its cache.
ScratchPool::Block* ScratchPool::take() const noexcept {
  const std::thread::id me = std::this_thread::get_id();
  for (;; std::this_thread::yield()) {
    for (const bool any : {false, true}) {
      for (Block* block = first_; block != nullptr; block = block->next) {
        const bool mine = block->last_user.load(std::memory_order_relaxed) == me;
        if (!(mine || any) || block->taken.exchange(true, std::memory_order_acquire)) continue;
        if (!mine) block->last_user.store(me, std::memory_order_relaxed);
        return block;
      }
    }
    try {
      return add_block(me);
    } catch (const std::bad_alloc&) {
      continue;  // Each block is free again after one multiplication.
    }
  }
}

}  // namespace pmns::detail
