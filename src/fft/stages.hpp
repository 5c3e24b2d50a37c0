// How the transform groups its stages. The kernels, their tables and the proofs all follow this.
#pragma once

namespace pmns::detail {

/// A stage pairs points that are `distance` apart. Two stages go together where they can.
static constexpr int radix_of(int vectors, int distance) {
  return vectors >= 4 && distance > 1 ? 4 : 2;
}

}  // namespace pmns::detail
