// Shamir's secret sharing: the shares are values of a polynomial, and the secret its value at 0.
// F is pmns::Field, or the benchmark's GMP of the same shape.
#pragma once
#include <vector>

namespace example {

/// The parties' points, which are distinct and not zero, and what follows from them alone.
template <class Element>
class Parties {
 public:
  /// Any `threshold` of them can recover a secret.
  template <class F>
  Parties(const F& f, const std::vector<Element>& points, std::size_t threshold) : points_(points) {
    for (const Element& x : points) {
      std::vector<Element>& row = powers_.emplace_back(threshold, f.from_integer(1));
      for (std::size_t k = 1; k < threshold; ++k) f.mul(row[k], row[k - 1], x);
    }
  }

  /// The polynomial is the secret, and then threshold - 1 random elements.
  template <class F>
  std::vector<Element> share(const F& f, const std::vector<Element>& polynomial) const {
    std::vector<Element> shares = points_;
    for (std::size_t i = 0; i < shares.size(); ++i) f.dot(shares[i], polynomial, powers_[i]);
    return shares;
  }

  /// From the shares of the parties from `first` on, by Lagrange's formula: share i counts for the
  /// product of all the points, over x_i times the product of the others' distances from it.
  template <class F>
  Element recover(const F& f, std::size_t first, const std::vector<Element>& shares) const {
    const Element* x = &points_[first];
    std::vector<Element> weights(x, x + shares.size());
    Element all = f.from_integer(1), spare = all;
    for (std::size_t i = 0; i < shares.size(); ++i) {
      f.mul(all, all, x[i]);
      for (std::size_t j = 0; j < shares.size(); ++j) {
        if (j == i) continue;
        f.sub(spare, x[j], x[i]);
        f.mul(weights[i], weights[i], spare);
      }
    }
    f.inverse_batch(weights, weights);
    f.dot(spare, shares, weights);
    f.mul(all, all, spare);
    return all;
  }

 private:
  std::vector<Element> points_;
  std::vector<std::vector<Element>> powers_;
};

}  // namespace example
