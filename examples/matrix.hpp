// A product of square matrices, each of whose entries is one `dot`.
#pragma once
#include <span>
#include <vector>

namespace example {

/// Each has n * n entries. Those of r and a go by rows, and those of b by columns. r is neither.
template <class F, class Element>
void multiply_matrices(const F& f, std::size_t n, std::vector<Element>& r,
                       const std::vector<Element>& a, const std::vector<Element>& b) {
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      f.dot(r[i * n + j], std::span(a).subspan(i * n, n), std::span(b).subspan(j * n, n));
    }
  }
}

}  // namespace example
