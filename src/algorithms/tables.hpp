// Elements that are kept for many products.
#pragma once
#include "backend/backend.hpp"

namespace pmns::detail {

/// What `uses` products with one factor cost in all, prepared or not, whichever is cheaper.
inline std::size_t shared_factor_cost(const Backend& backend, std::size_t uses) {
  const FactorTraits& quick = backend.traits().quick;
  return std::min(uses * kMulCost, index(quick.prepare_cost) + uses * index(quick.mul_cost));
}

/// An element by which about `uses` others are multiplied. It is prepared if that pays.
class SharedFactor {
 public:
  SharedFactor(const Backend& backend, std::size_t uses)
      : backend_(backend),
        prepares_(shared_factor_cost(backend, uses) < uses * kMulCost),
        prepared_(prepares_ ? index(backend.traits().quick.words) : 0) {}

  /// Only the last product may change the words of b.
  void set(const Word* b) {
    element_ = b;
    if (prepares_) backend_.prepare(prepared_.data(), b, Form::quick);
  }

  void times(Word* r, const Word* a) const {
    if (prepares_) {
      backend_.mul_prepared(r, a, prepared_.data(), Form::quick);
    } else {
      backend_.mul(r, a, element_);
    }
  }

 private:
  const Backend& backend_;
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

/// A table that is read whole at each lookup, so that the index stays secret.
class SecretTable {
 public:
  /// `words` is a multiple of kLine.
  SecretTable(const Backend& backend, std::size_t entries, int words)
      : kernels_(backend.table_kernels()),
        entries_(static_cast<int>(entries)),
        words_(words),
        table_(entries * index(words)) {}

  void set(std::size_t i, const Word* entry) {
    kernels_.insert(table_.data(), entries_, words_, static_cast<int>(i), entry);
  }

  /// Word i of r comes from the entry index_of(i % interleave), which is a power of two.
  template <class Index>
  void read(Word* r, std::size_t interleave, const Index& index_of) const {
    alignas(64) Word indices[kLine];
    const int count = interleave == 1 ? 1 : kLine;
    for (std::size_t i = 0; i < index(count); ++i) {
      indices[i] = i < interleave ? static_cast<Word>(index_of(i)) : indices[i - interleave];
    }
    kernels_.select(r, table_.data(), entries_, words_, indices, count);
  }
  void read(Word* r, std::size_t entry) const {
    read(r, 1, [entry](std::size_t) { return entry; });
  }

 private:
  const TableKernels& kernels_;
  int entries_;
  int words_;
  Buffer table_;
};

/// Those of `threads` that are worth waking for that many products. Waking one costs about as much
/// as multiplying elements of 1024 words.
inline Threads useful_threads(const Backend& backend, std::size_t products, Threads threads) {
  return threads.at_most(products * index(backend.traits().element_words) / 1024);
}

}  // namespace pmns::detail
