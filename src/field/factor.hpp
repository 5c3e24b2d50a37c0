// Products that share a factor.
#pragma once
#include <algorithm>

#include "backend/backend.hpp"
#include "support/integers.hpp"

namespace pmns::detail {

/// What `uses` products with one factor cost in all, prepared or not, whichever is cheaper.
inline std::size_t shared_factor_cost(const Backend& backend, std::size_t uses) {
  const FactorTraits& quick = backend.traits().quick;
  return std::min(uses * kMulCost, index(quick.prepare_cost) + uses * index(quick.mul_cost));
}

/// An element by which about `uses` others are multiplied. It is prepared if that pays.
class SharedFactor {
 public:
  SharedFactor(const Backend& backend, std::size_t uses, Threads threads)
      : backend_(backend),
        threads_(threads),
        prepares_(shared_factor_cost(backend, uses) < uses * kMulCost),
        prepared_(prepares_ ? index(backend.traits().quick.words) : 0) {}

  /// Only the last product may change the words of b.
  void set(const Word* b) {
    element_ = b;
    if (prepares_) backend_.prepare(prepared_.data(), b, Form::quick);
  }

  void times(Word* r, const Word* a) const {
    if (prepares_) {
      backend_.mul_prepared(r, a, prepared_.data(), Form::quick, threads_);
    } else {
      backend_.mul(r, a, element_, threads_);
    }
  }

 private:
  const Backend& backend_;
  Threads threads_;
  bool prepares_;
  Buffer prepared_;
  const Word* element_ = nullptr;
};

/// Elements or factors, end to end.
class Rows {
 public:
  Rows() = default;
  Rows(std::size_t count, std::size_t words) : words_(words), buffer_(count * words) {}
  /// Of elements, which start as zero.
  Rows(const Backend& backend, std::size_t count)
      : Rows(count, index(backend.traits().element_words)) {}

  Word* operator[](std::size_t i) { return buffer_.data() + i * words_; }
  const Word* operator[](std::size_t i) const { return buffer_.data() + i * words_; }

  /// Starts to bring a row to the second-level cache.
  void prefetch(std::size_t i) const {
    for (std::size_t at = 0; at < words_; at += kLine) __builtin_prefetch((*this)[i] + at, 0, 2);
  }

 private:
  std::size_t words_ = 0;
  Buffer buffer_;
};

constexpr std::size_t divide_up(std::size_t x, std::size_t y) { return (x + y - 1) / y; }

/// How many of `threads` are worth waking for that many products. Waking one costs about as much as
/// multiplying elements of 1024 words.
inline int useful_threads(const Backend& backend, std::size_t products, int threads) {
  const std::size_t useful = products * index(backend.traits().element_words) / 1024;
  return static_cast<int>(std::clamp<std::size_t>(useful, 1, index(threads)));
}

}  // namespace pmns::detail
