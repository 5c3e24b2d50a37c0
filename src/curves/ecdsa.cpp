// ECDSA, as in FIPS 186-5 and SEC 1.
#include "curves/group.hpp"
#include "math/gcd.hpp"

namespace pmns {
namespace {

using namespace detail;
using namespace detail::curves;

// On a curve of any real size the first attempt succeeds. On a toy, all may fail.
constexpr int kAttempts = 256;

void check_form(const Group& group) {
  if (group.spec().form == CurveForm::edwards) {
    throw Error("ECDSA needs a Weierstrass curve or a quartic, and this is an Edwards curve");
  }
}

// Anything longer than both SHA-512's digest and the order is a message, whose tail would be lost.
void check_digest(ByteSpan digest, const mpz_class& order) {
  if (digest.empty()) throw Error("the digest is empty: pass the hash of the message");
  const std::size_t most = std::max<std::size_t>(64, index(bit_length(order) + 7) / 8);
  if (digest.size() > most) {
    refuse("a digest has at most {} bytes, not {}: pass the hash of the message", most,
           digest.size());
  }
}

// The leading bits of the digest, as many as the order has.
mpz_class digest_value(ByteSpan digest, const mpz_class& order) {
  const auto bits = index(bit_length(order));
  const std::size_t bytes = std::min(digest.size(), (bits + 7) / 8);
  const mpz_class value = integer_of(limbs_of(digest.first(bytes)));
  return (value >> (8 * bytes - std::min(bits, 8 * bytes))) % order;
}

Mask is_in_range(const Limbs& x, const mpz_class& order) {
  Limbs difference(x.size());
  return ~zero_mask(x) & mask_of(mpn_sub_n(difference.data(), x.data(),
                                           limbs_in_place(order).data(), std::ssize(x)));
}

struct SecretSignature {
  Limbs r;
  Limbs s;
};

// r = (k G).x and s = (r * secret + e) / k.
SecretSignature attempt(const Group& group, const Limbs& secret, const mpz_class& e,
                        const Limbs& nonce) {
  const Limbs k = group.modulo_order(nonce);
  const Limbs r = group.modulo_order(group.multiply(group.spec().generator, k).x);
  const Limbs inverse = invert_modulo(k, limbs_in_place(group.spec().order)).value;
  return {r, group.mul_add(group.mul_add(r, secret, limbs_in_place(e)), inverse, {})};
}

[[noreturn]] void refuse_range(std::string_view what) {
  refuse("the {} is out of range: it must be in [1, order)", what);
}

// The sign and the count of limbs are public. `sign` checks the rest.
Limbs secret_limbs(std::string_view what, const mpz_class& x, const mpz_class& order) {
  const std::size_t limbs = limbs_in_place(order).size();
  if (mpz_sgn(x.get_mpz_t()) < 0 || limbs_in_place(x).size() > limbs) {
    refuse_range(what);
  }
  return limbs_of(x, limbs);
}

// The secret and the nonce have as many limbs as the order. Without a nonce, the operating system
// draws one. The one branch on a secret is on whether the attempt failed.
SecretSignature sign(const Group& group, const Limbs& secret, ByteSpan digest,
                     const std::optional<Limbs>& nonce) {
  check_form(group);
  const mpz_class& order = group.spec().order;
  check_digest(digest, order);
  const mpz_class e = digest_value(digest, order);
  for (int i = 0; i < kAttempts; ++i) {
    // Two more limbs than the order has leave a bias below 2^-128.
    const Limbs k = nonce ? *nonce : group.modulo_order(random_limbs(secret.size() + 2));
    SecretSignature signature =
        on_wiped_stack(kCurveStackLimbs, [&] { return attempt(group, secret, e, k); });
    if (!reveal(is_in_range(secret, order))) refuse_range("secret");
    const bool in_range = reveal(is_in_range(k, order));
    if (nonce && !in_range) refuse_range("nonce");
    if (in_range && !reveal(zero_mask(signature.r) | zero_mask(signature.s))) return signature;
    if (nonce) throw Error("this nonce gives r = 0 or s = 0: choose another");
  }
  throw Error("every nonce gives r = 0 or s = 0: the curve is too small to sign this digest");
}

Signature signature_of(const SecretSignature& signature) {
  return {integer_of(signature.r), integer_of(signature.s)};
}

}  // namespace

Signature Curve::ecdsa_sign(const mpz_class& secret, ByteSpan digest) const {
  return signature_of(sign(*state_, secret_limbs("secret", secret, order()), digest, std::nullopt));
}

Signature Curve::ecdsa_sign(const mpz_class& secret, ByteSpan digest,
                            const mpz_class& nonce) const {
  const Limbs key = secret_limbs("secret", secret, order());
  return signature_of(sign(*state_, key, digest, secret_limbs("nonce", nonce, order())));
}

void Curve::ecdsa_sign_bytes(std::span<std::uint8_t> signature, ByteSpan secret, ByteSpan digest,
                             ByteSpan nonce) const {
  const std::size_t length = order_byte_length();
  check_length("signature", signature.size(), 2 * length);
  check_length("secret", secret.size(), length);
  if (!nonce.empty()) check_length("nonce", nonce.size(), length);
  const auto [r, s] = sign(*state_, limbs_of(secret), digest,
                           nonce.empty() ? std::nullopt : std::optional(limbs_of(nonce)));
  write_bytes(signature.first(length), r);
  write_bytes(signature.last(length), s);
}

bool Curve::ecdsa_verify(const Point& public_key, ByteSpan digest,
                         const Signature& signature) const {
  const Group& group = *state_;
  check_form(group);
  group.check(public_key, "the public key");
  if (group.is_neutral(public_key)) throw Error("the public key is infinity");
  const Point mapped = group.to_model(public_key);
  if (group.exponent() != group.spec().order && group.first_outside(group.law(), {&mapped, 1})) {
    throw Error("the public key is outside the generator's subgroup");
  }
  const mpz_class& order = group.spec().order;
  check_digest(digest, order);
  const auto& [r, s] = signature;
  if (r < 1 || r >= order || s < 1 || s >= order) return false;
  const mpz_class inverse = inverse_modulo(s, order);
  const Point points[] = {group.spec().generator, public_key};
  const mpz_class scalars[] = {digest_value(digest, order) * inverse, r * inverse};
  const Point sum = group.sum_vartime(points, scalars);
  return !sum.infinity && sum.x % order == r;
}

}  // namespace pmns
