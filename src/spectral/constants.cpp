#include "spectral/constants.hpp"

#include "math/lattice.hpp"
#include "support/integers.hpp"

namespace pmns::detail {
namespace {

// `count` planes of x / 2^shift. The first takes the fraction too, and the last whatever is left.
std::vector<ConstantPlane> planes_of(Polynomial x, int count, int digit_bits, int shift) {
  std::vector<ConstantPlane> planes;
  for (; std::ssize(planes) + 1 < count; shift = 0) {
    Polynomial low;
    for (mpz_class& coefficient : x) low.push_back(take_digit(coefficient, digit_bits + shift));
    planes.push_back({low, shift});
  }
  planes.push_back({x, shift});
  return planes;
}

}  // namespace

SpectralConstants::SpectralConstants(const System& system) {
  const auto [s, b, h] = system.shape;
  const Lattice lattice(rotations(system.m, system.external));
  Polynomial one(system.m.size());
  one[0] = 1;
  for (Polynomial power = one; std::ssize(k) < h - 2;) {
    power = lattice.divide(power, b);
    k.insert(k.begin(), power);
  }
  Polynomial radix = one;
  radix[0] = power_of_two(b);

  for (int row = 0; row < h; ++row) {
    const Polynomial& power = row < h - 2 ? k[index(row)] : row == h - 2 ? one : radix;
    quotient_rows.push_back(planes_of(lattice.quotient(power, 2 * b), 2, b, 0));
    if (row < h - 2) reduction_rows.push_back(planes_of(power, s - 2, b, 2 * b));
  }
  reduction_rows.push_back(planes_of(system.m, s - 2, b, 2 * b));
  reduction_rows.push_back(planes_of(system.m, s - 1, b, b));
}

}  // namespace pmns::detail
