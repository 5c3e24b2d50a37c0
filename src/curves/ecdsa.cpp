#include "curves/ecdsa.hpp"

#include <sys/random.h>

#include <cerrno>
#include <system_error>

#include "curves/inverse.hpp"
#include "support/format.hpp"

namespace pmns::detail::curves {
namespace {

// On a curve of any real size the first attempt succeeds. On a toy, all may fail.
constexpr int kAttempts = 256;

void check_form(const Group& group) {
  if (group.spec().form != CurveForm::weierstrass) {
    throw Error("ECDSA needs a Weierstrass curve, and this is an Edwards curve");
  }
}

// The leading bits of the digest, as many as the order has.
mpz_class digest_value(std::span<const std::uint8_t> digest, const mpz_class& order) {
  const auto bits = index(bit_length(order));
  const std::size_t bytes = std::min(digest.size(), (bits + 7) / 8);
  const mpz_class value = integer_of(limbs_of(digest.first(bytes)));
  return (value >> (8 * bytes - std::min(bits, 8 * bytes))) % order;
}

// These two give 0 or 1, without a branch.
mp_limb_t is_nonzero(const Limbs& x) {
  mp_limb_t any = 0;
  for (const mp_limb_t limb : x) any |= limb;
  return (any | -any) >> 63;
}

mp_limb_t is_in_range(const Limbs& x, const mpz_class& order) {
  Limbs difference(x.size());
  return is_nonzero(x) & mpn_sub_n(difference.data(), x.data(), limbs_in_place(order).data(),
                                   static_cast<mp_size_t>(x.size()));
}

// Two more limbs than the order has leave a bias below 2^-128.
Limbs draw_nonce(const mpz_class& order) {
  Limbs random(limbs_in_place(order).size() + 2);
  if (getentropy(random.data(), random.size() * sizeof(mp_limb_t)) != 0) {
    throw Error(formatted("the operating system gave no random nonce: {}",
                          std::generic_category().message(errno)));
  }
  return reduced(random, order);
}

// (a * b + c) mod the order, where all have as many limbs.
Limbs mul_add(const Limbs& a, const Limbs& b, Limbs c, const mpz_class& order) {
  const std::size_t limbs = a.size();
  c.resize(2 * limbs);
  for (std::size_t i = 0; i < limbs; ++i) {
    c[limbs + i] = mpn_addmul_1(&c[i], a.data(), std::ssize(a), b[i]);
  }
  return reduced(c, order);
}

// r = (k G).x and s = (r * secret + e) / k.
SecretSignature attempt(const Group& group, const Limbs& secret, const mpz_class& e,
                        const Limbs& nonce) {
  const mpz_class& order = group.spec().order;
  const Limbs k = reduced(nonce, order);
  const Limbs r = reduced(group.multiply(group.spec().generator, k).x, order);
  const Limbs numerator = mul_add(r, secret, limbs_of(e, r.size()), order);
  return {r, mul_add(numerator, secret_inverse(k, order), {}, order)};
}

}  // namespace

void refuse_range(std::string_view what) {
  throw Error(formatted("the {} is out of range: it must be in [1, order)", what));
}

SecretSignature sign(const Group& group, const Limbs& secret, std::span<const std::uint8_t> digest,
                     const std::optional<Limbs>& nonce) {
  check_form(group);
  const mpz_class& order = group.spec().order;
  const mpz_class e = digest_value(digest, order);
  for (int i = 0; i < kAttempts; ++i) {
    const Limbs k = nonce ? *nonce : draw_nonce(order);
    SecretSignature signature = attempt(group, secret, e, k);
    mp_limb_t good = is_in_range(secret, order) & is_in_range(k, order) & is_nonzero(signature.r) &
                     is_nonzero(signature.s);
    asm("" : "+r"(good));  // or the compiler may branch on each part
    if (good != 0) return signature;
    if (is_in_range(secret, order) == 0) refuse_range("secret");
    if (nonce && is_in_range(k, order) == 0) refuse_range("nonce");
    if (nonce) throw Error("this nonce gives r = 0 or s = 0: choose another");
  }
  throw Error("every nonce gives r = 0 or s = 0: the curve is too small to sign this digest");
}

bool verify(const Group& group, const Point& public_key, std::span<const std::uint8_t> digest,
            const Signature& signature) {
  check_form(group);
  group.check(public_key, "the public key");
  if (public_key.infinity) throw Error("the public key is infinity");
  const mpz_class& order = group.spec().order;
  const auto& [r, s] = signature;
  if (r < 1 || r >= order || s < 1 || s >= order) return false;
  const mpz_class inverse = inverse_modulo(s, order);
  const Point points[] = {group.spec().generator, public_key};
  const mpz_class scalars[] = {digest_value(digest, order) * inverse, r * inverse};
  const Point sum = group.sum_vartime(points, scalars);
  return !sum.infinity && sum.x % order == r;
}

}  // namespace pmns::detail::curves
