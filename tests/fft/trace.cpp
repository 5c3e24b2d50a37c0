#include "tests/fft/trace.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace pmns::test::trace {
namespace {

constexpr std::uint64_t kQuietNan = 0x7ff8000000000000;

// Fingerprints are added and multiplied as the values are, modulo 2^64. Each rounding scrambles
// them, so the grouping of a sum matters and the order of two terms does not.
struct Node {
  double value;
  std::uint64_t fingerprint;
};

std::vector<Node> nodes;
std::vector<std::uint64_t> roundings;

// An odd function with odd values, so that signs pass through it and no product becomes zero.
std::uint64_t scrambled(std::uint64_t x) {
  const bool negative = -x < x;
  std::uint64_t y = negative ? -x : x;
  for (int round = 0; round < 3; ++round)
    y = (y ^ y >> 29) * 0x9e3779b97f4a7c15;  // the golden ratio
  return x == 0 ? 0 : negative ? -(y | 1) : y | 1;
}

bool is_known(Real x) { return !std::isnan(x.boxed); }

Node node_of(Real x) {
  if (!is_known(x)) return nodes.at(std::bit_cast<std::uint64_t>(x.boxed) - kQuietNan);
  const std::uint64_t fingerprint = scrambled(std::bit_cast<std::uint64_t>(std::abs(x.boxed)));
  return {x.boxed, std::abs(x.boxed) == 1 ? static_cast<std::uint64_t>(std::lround(x.boxed))
                   : x.boxed < 0          ? -fingerprint
                                          : fingerprint};
}

Real boxed(const Node& node) {
  nodes.push_back(node);
  return {std::bit_cast<double>(kQuietNan + nodes.size() - 1)};
}

// The bias of fft/carrier.hpp, for digits of up to 22 bits.
bool is_rounder(Real x) { return std::abs(x.boxed) >= 0x1p30; }

bool is_exact(double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  return std::fma(a, b, -product) == 0 && sum - product == c && sum - c == product;
}

}  // namespace

Real mul_add(Real a, Real b, Real c) {
  if (a.boxed == 0 || b.boxed == 0) return c;
  const Node x = node_of(a);
  const Node y = node_of(b);
  const Node z = node_of(c);
  const double value = std::fma(x.value, y.value, z.value);
  const std::uint64_t product = x.fingerprint * y.fingerprint;
  const bool known = is_known(a) && is_known(b);
  if (is_rounder(c)) {
    if (!known) roundings.push_back(product);
    return {value};
  }
  if (known && is_known(c) && is_exact(x.value, y.value, z.value)) return {value};
  if (c.boxed == 0 && (std::abs(a.boxed) == 1 || std::abs(b.boxed) == 1)) {
    return boxed({value, product});
  }
  return boxed({value, scrambled(product + z.fingerprint)});
}

Real operator+(Real a, Real b) { return is_rounder(a) ? mul_add(b, {1}, a) : mul_add(a, {1}, b); }
Real operator-(Real a) { return a * Real{-1}; }
Real operator-(Real a, Real b) { return a + -b; }
Real operator*(Real a, Real b) { return mul_add(a, b, {0}); }

std::vector<std::uint64_t> take_roundings() {
  nodes.clear();
  std::ranges::sort(roundings);
  return std::exchange(roundings, {});
}

}  // namespace pmns::test::trace
