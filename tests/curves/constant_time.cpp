// Run under valgrind. Secrets are marked as undefined memory, so valgrind reports any branch or
// address that depends on one.
#include <valgrind/memcheck.h>

#include <cstdio>
#include <pmns/curves.hpp>

namespace {

using Bytes = std::vector<std::uint8_t>;

// Its top byte is zero, so it is below any order of that length.
Bytes secret_bytes(std::size_t size, std::uint8_t fill) {
  Bytes bytes(size, fill);
  bytes[0] = 0;
  VALGRIND_MAKE_MEM_UNDEFINED(bytes.data(), size);
  return bytes;
}

// A result that no longer depends on the secrets would mean that nothing was tested.
bool is_secret(const Bytes& bytes) {
  Bytes undefined(bytes.size());
  return VALGRIND_GET_VBITS(bytes.data(), undefined.data(), bytes.size()) == 1 &&
         undefined[undefined.size() - 2] != 0;
}

bool check(const char* name, const pmns::Curve& curve) {
  const std::size_t length = curve.order_byte_length();
  const pmns::Point other = curve.mul_vartime(curve.generator(), 3);
  const unsigned before = VALGRIND_COUNT_ERRORS;
  bool tested = true;
  for (const pmns::Point& point : {curve.generator(), other}) {
    Bytes product(2 * curve.byte_length());
    curve.mul_bytes(product, point, secret_bytes(length + 9, 0xa5));
    tested = tested && is_secret(product);
  }
  if (curve.spec().form != pmns::CurveForm::edwards) {
    Bytes signature(2 * length);
    curve.ecdsa_sign_bytes(signature, secret_bytes(length, 0x3c), Bytes(32, 1),
                           secret_bytes(length, 0x71));
    tested = tested && is_secret(signature);
  }
  if (std::string_view(name) == "ed25519") {
    const auto signature = curve.eddsa_sign(secret_bytes(32, 0x3c), Bytes(200, 1));
    tested = tested && is_secret({signature.begin(), signature.end()});
  }
  const unsigned found = VALGRIND_COUNT_ERRORS - before;
  std::printf("%s, %s: %u branches on secrets\n", name, curve.field().c_str(), found);
  return tested && found == 0;
}

}  // namespace

int main() {
  if (RUNNING_ON_VALGRIND == 0) {
    std::puts("run this under valgrind");
    return 2;
  }
  bool passed = true;
  for (const char* name : {"jubjub", "brainpoolP256r1", "secp256k1", "p384", "p521", "ed25519"}) {
    passed = check(name, pmns::Curve(name)) && passed;
  }
  const pmns::CurveMap quartic(pmns::Curve("jubjub"), pmns::CurveForm::jacobi_quartic);
  passed = check("a quartic", quartic.target()) && passed;
  const pmns::Curve general({.p = mpz_class("0xfffffffdffffffffffffffffffffffff"),
                             .a = mpz_class("0xd6031998d1b3bbfebf59cc9bbff9aee1"),
                             .b = mpz_class("0x5eeefca380d02919dc2c6558bb6d8a5d"),
                             .generator = {mpz_class("0x7b6aa5d85e572983e6fb32a7cdebc140"),
                                           mpz_class("0x27b6916a894d3aee7106fe805fc34b44")},
                             .order = mpz_class("0x3fffffff7fffffffbe0024720613b5a3"),
                             .cofactor = 4});
  return check("secp128r2", general) && passed ? 0 : 1;
}
