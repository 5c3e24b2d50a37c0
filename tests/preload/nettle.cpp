// Prints a seeded RSA key of Nettle's and a signature, if that verifies.
#include <gmp.h>
#include <nettle/knuth-lfib.h>
#include <nettle/rsa.h>

int main() {
  knuth_lfib_ctx random;
  knuth_lfib_init(&random, 1);
  const auto draw = [](void* state, size_t length, uint8_t* bytes) {
    knuth_lfib_random(static_cast<knuth_lfib_ctx*>(state), length, bytes);
  };
  rsa_public_key key;
  rsa_private_key secret;
  rsa_public_key_init(&key);
  rsa_private_key_init(&secret);
  mpz_t signature;
  mpz_init(signature);
  const uint8_t digest[SHA256_DIGEST_SIZE] = {1, 2, 3};
  const bool valid =
      rsa_generate_keypair(&key, &secret, &random, draw, nullptr, nullptr, 4096, 64) != 0 &&
      rsa_sha256_sign_digest_tr(&key, &secret, &random, draw, digest, signature) != 0 &&
      rsa_sha256_verify_digest(&key, digest, signature) != 0;
  gmp_printf("%Zx\n%Zx\n", key.n, signature);
  return valid ? 0 : 1;
}
