// ECDSA, as in FIPS 186-5 and SEC 1.
#pragma once
#include "curves/group.hpp"

namespace pmns::detail::curves {

struct SecretSignature {
  Limbs r;
  Limbs s;
};

/// The secret and the nonce have as many limbs as the order. Without a nonce, the operating system
/// draws one. The one branch on a secret is on whether the attempt failed.
SecretSignature sign(const Group& group, const Limbs& secret, std::span<const std::uint8_t> digest,
                     const std::optional<Limbs>& nonce);

bool verify(const Group& group, const Point& public_key, std::span<const std::uint8_t> digest,
            const Signature& signature);

/// `what` is "secret" or "nonce".
[[noreturn]] void refuse_range(std::string_view what);

}  // namespace pmns::detail::curves
