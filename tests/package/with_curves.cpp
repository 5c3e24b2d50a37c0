// Uses threads, a signature and an error of pmns::curves.
#include <pmns/curves.hpp>

int main() {
  const pmns::Curve curve("brainpoolP256r1");
  const std::vector<pmns::Point> points(600, curve.generator());
  const pmns::Point key = curve.msm(points, std::vector<mpz_class>(600, 2), 2);
  const std::vector<std::uint8_t> digest(32, 1);
  if (!curve.ecdsa_verify(key, digest, curve.ecdsa_sign(1200, digest))) return 1;
  try {
    (void)curve.prepare(std::vector<pmns::Point>{{1, 1}});
  } catch (const pmns::Error&) {
    return 0;
  }
  return 1;
}
