// Lets a test see each block that operator new or GMP hands out or takes back.
#pragma once
#include <cstddef>
#include <span>

namespace pmns::test {

using Block = std::span<unsigned char>;

/// Either may be null, and neither may allocate. `lines` says that the block is of cache lines, and
/// so holds only numbers. A new block is all zeros.
inline void (*on_allocation)(Block block, bool lines) = nullptr;
inline void (*on_release)(Block block) = nullptr;

}  // namespace pmns::test
