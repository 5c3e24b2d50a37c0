// Points as SEC 1 and RFC 8032 write them, and ECDSA's signatures in DER.
#include <openssl/ec.h>
#include <openssl/err.h>

#include "curves/group.hpp"

namespace pmns {

using namespace detail;
using namespace detail::curves;

namespace {

using Octets = std::vector<std::uint8_t>;

// y, with one more bit for x.
std::size_t edwards_length(const CurveSpec& spec) { return index(bit_length(spec.p)) / 8 + 1; }

mpz_class in_range(const mpz_class& coordinate, const mpz_class& p) {
  if (coordinate >= p) throw Error("the encoded point has a coordinate that is not below p");
  return coordinate;
}

// The root of that parity. The one of zero is even.
mpz_class root_of(const std::pair<mpz_class, mpz_class>& square, int odd, const Group& group) {
  const auto root = square_root(square, group.law().backend());
  if (!root || (*root == 0 && odd != 0)) throw Error("the encoded point is not on the curve");
  return mpz_odd_p(root->get_mpz_t()) == odd ? *root : group.spec().p - *root;
}

using DerSignature = std::unique_ptr<ECDSA_SIG, decltype(&ECDSA_SIG_free)>;

Octets der_of(const ECDSA_SIG* pair) {
  Octets der(index(std::max(0, i2d_ECDSA_SIG(pair, nullptr))));
  std::uint8_t* end = der.data();
  if (der.empty() || i2d_ECDSA_SIG(pair, &end) <= 0) throw std::bad_alloc();
  return der;
}

// Whatever OpenSSL would write in another way is not DER.
std::optional<Signature> read_der(ByteSpan der) {
  const std::uint8_t* next = der.data();
  ERR_set_mark();
  const DerSignature pair(d2i_ECDSA_SIG(nullptr, &next, std::ssize(der)), ECDSA_SIG_free);
  ERR_pop_to_mark();
  if (!pair || !std::ranges::equal(der_of(pair.get()), der)) return std::nullopt;
  const auto value = [](const BIGNUM* x) {
    Octets bytes(index(BN_num_bytes(x)));
    BN_bn2bin(x, bytes.data());
    return integer_of(limbs_of(bytes));
  };
  return Signature{value(ECDSA_SIG_get0_r(pair.get())), value(ECDSA_SIG_get0_s(pair.get()))};
}

}  // namespace

void detail::curves::write_edwards(std::span<std::uint8_t> bytes, const SecretPoint& point) {
  write_bytes(bytes, slice(point.y, 0, 8 * bytes.size()));
  bytes[0] |= static_cast<std::uint8_t>(bits_at(point.x, 0, 1) << 7);
  std::ranges::reverse(bytes);
}

Octets Curve::encode(const Point& point, bool compressed) const {
  state_->check(point, "the point");
  const bool neutral = state_->is_neutral(point);
  const std::size_t length = byte_length();
  const SecretPoint limbs{limbs_of(neutral ? 0 : point.x, length),
                          limbs_of(neutral ? 1 : point.y, length)};
  if (spec().form == CurveForm::edwards) {
    if (!compressed) throw Error("an Edwards curve has only the compressed encoding of RFC 8032");
    Octets bytes(edwards_length(spec()));
    write_edwards(bytes, limbs);
    return bytes;
  }
  if (neutral) return {0};
  Octets bytes(1 + (compressed ? 1 : 2) * length,
               static_cast<std::uint8_t>(compressed ? 2 + limbs.y[0] % 2 : 4));
  write_bytes(std::span(bytes).subspan(1, length), limbs.x);
  write_bytes(std::span(bytes).subspan(1 + length), limbs.y);
  return bytes;
}

Point Curve::decode(ByteSpan bytes) const {
  const auto& [form, p, a, d] = state_->curve();
  const std::size_t length = byte_length();
  Point point;
  if (form == CurveForm::edwards) {
    check_length("encoded point", bytes.size(), edwards_length(spec()));
    Octets y(bytes.rbegin(), bytes.rend());
    y[0] &= 0x7f;
    point.y = in_range(integer_of(limbs_of(y)), p);
    point.x =
        root_of({1 - point.y * point.y, a - d * point.y * point.y}, bytes.back() >> 7, *state_);
    if (state_->is_neutral(point)) return {.infinity = true};
  } else {
    if (bytes.empty() || bytes[0] == 1 || bytes[0] > 4)
      throw Error("an encoded point starts with the byte 0, 2, 3 or 4");
    check_length("encoded point", bytes.size(), 1 + bytes[0] / 2U * length);
    if (bytes[0] == 0) return {.infinity = true};
    point.x = in_range(integer_of(limbs_of(bytes.subspan(1, length))), p);
    point.y = bytes[0] == 4 ? in_range(integer_of(limbs_of(bytes.last(length))), p)
                            : root_of(state_->curve().y_squared(point.x), bytes[0] % 2, *state_);
    if (state_->is_neutral(point)) throw Error("the neutral point is encoded as the byte 0");
  }
  state_->check(point, "the encoded point");
  return point;
}

Octets to_der(const Signature& signature) {
  const auto number = [](const mpz_class& x) {
    if (x < 0 || bit_length(x) > kMaxCurveBits + 1)
      refuse("r and s must be from 0 to 2^{}", kMaxCurveBits + 1);
    Octets bytes(8 * limbs_in_place(x).size());
    write_bytes(bytes, limbs_of(limbs_in_place(x)));
    return std::unique_ptr<BIGNUM, decltype(&BN_free)>(
        BN_bin2bn(bytes.data(), static_cast<int>(bytes.size()), nullptr), BN_free);
  };
  auto r = number(signature.r), s = number(signature.s);
  const DerSignature pair(ECDSA_SIG_new(), ECDSA_SIG_free);
  if (!r || !s || !pair) throw std::bad_alloc();
  ECDSA_SIG_set0(pair.get(), r.release(), s.release());
  return der_of(pair.get());
}

Signature signature_from_der(ByteSpan der) {
  if (auto signature = read_der(der)) return *std::move(signature);
  throw Error("the signature is not DER for two integers that are not negative");
}

bool Curve::ecdsa_verify_der(const Point& public_key, ByteSpan digest, ByteSpan der) const {
  return ecdsa_verify(public_key, digest, read_der(der).value_or(Signature{}));
}

}  // namespace pmns
