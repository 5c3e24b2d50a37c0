// Ed25519, as in section 5.1 of RFC 8032.
#include <openssl/evp.h>

#include "curves/group.hpp"

namespace pmns {

using namespace detail;
using namespace detail::curves;

namespace {

constexpr std::size_t kKeyBytes = std::tuple_size_v<EddsaKey>;

void check_curve(bool is_ed25519) {
  if (!is_ed25519) throw Error("EdDSA needs the curve ed25519");
}

Bytes sha512(std::initializer_list<ByteSpan> parts) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  bool done = context && EVP_DigestInit_ex(context.get(), EVP_sha512(), nullptr) == 1;
  for (const ByteSpan part : parts)
    done = done && EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1;
  Bytes digest(2 * kKeyBytes);
  if (!done || EVP_DigestFinal_ex(context.get(), digest.data(), nullptr) != 1)
    throw Error("OpenSSL has no SHA-512");
  return digest;
}

Limbs little_endian(ByteSpan bytes) { return limbs_of(Bytes(bytes.rbegin(), bytes.rend())); }

Limbs hashed(const Group& group, std::initializer_list<ByteSpan> parts) {
  return group.modulo_order(little_endian(sha512(parts)));
}

struct ExpandedSeed {
  ExpandedSeed(const Group& group, ByteSpan seed) : digest(sha512({seed})) {
    check_length("seed", seed.size(), kKeyBytes);
    digest[0] &= 0xf8;
    digest[kKeyBytes - 1] = (digest[kKeyBytes - 1] & 0x3f) | 0x40;
    scalar = little_endian(std::span(digest).first(kKeyBytes));
    write_edwards(key, group.multiply(group.spec().generator, scalar));
  }

  Bytes digest;
  Limbs scalar;
  EddsaKey key{};
};

}  // namespace

EddsaKey Curve::eddsa_public(ByteSpan seed) const {
  check_curve(state_->is_ed25519);
  return on_wiped_stack(kCurveStackLimbs, [&] { return ExpandedSeed(*state_, seed).key; });
}

// It takes no public key, since signatures under two different ones would give away the seed's
// scalar.
EddsaSignature Curve::eddsa_sign(ByteSpan seed, ByteSpan message) const {
  check_curve(state_->is_ed25519);
  return on_wiped_stack(kCurveStackLimbs, [&] {
    const Group& group = *state_;
    const ExpandedSeed secret(group, seed);
    EddsaSignature signature{};
    const auto r = std::span(signature).first(kKeyBytes), s = std::span(signature).last(kKeyBytes);
    const Limbs nonce = hashed(group, {std::span(secret.digest).last(kKeyBytes), message});
    write_edwards(r, group.multiply(generator(), nonce));
    write_bytes(s, group.mul_add(hashed(group, {r, secret.key, message}), secret.scalar, nonce));
    std::ranges::reverse(s);
    return signature;
  });
}

// R is compared in its one encoding, so it need not be decoded.
bool Curve::eddsa_verify(ByteSpan public_key, ByteSpan message, ByteSpan signature) const {
  check_curve(state_->is_ed25519);
  check_length("public key", public_key.size(), kKeyBytes);
  if (signature.size() != 2 * kKeyBytes) return false;
  const ByteSpan r = signature.first(kKeyBytes);
  const mpz_class scalars[] = {integer_of(little_endian(signature.last(kKeyBytes))),
                               integer_of(hashed(*state_, {r, public_key, message}))};
  Point points[] = {generator(), {}};
  try {
    points[1] = state_->negated(decode(public_key));
  } catch (const Error&) {
    return false;
  }
  return scalars[0] < order() &&
         std::ranges::equal(encode(state_->sum_vartime(points, scalars)), r);
}

}  // namespace pmns
