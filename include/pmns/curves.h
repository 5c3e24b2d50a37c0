/* The C interface of the library pmns_curves, by the rules of pmns.h. Each function does what its
 * C++ namesake does: see docs/curves.md. This is research code with no audit. */
#ifndef PMNS_CURVES_H
#define PMNS_CURVES_H

#include <pmns/pmns.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pmns_curve pmns_curve;
typedef struct pmns_bases pmns_bases;
typedef struct pmns_curve_map pmns_curve_map;

/* A result may be the same as any operand, and is unchanged on failure. */
typedef struct pmns_point {
  mpz_t x;
  mpz_t y;
  int infinity; /* Not zero: x and y mean nothing. */
} pmns_point;

/* A new point is infinity. Both do nothing with NULL. */
PMNS_API void pmns_point_init(pmns_point* point);
PMNS_API void pmns_point_clear(pmns_point* point);

typedef struct pmns_curve_spec {
  const char* form; /* "weierstrass", which NULL also means, "edwards" or "jacobi_quartic" */
  mpz_srcptr p;
  mpz_srcptr a;
  mpz_srcptr b; /* NULL for the other forms */
  mpz_srcptr d; /* NULL for Weierstrass */
  const pmns_point* generator;
  mpz_srcptr order;
  mpz_srcptr cofactor; /* NULL for 1 */
} pmns_curve_spec;

PMNS_API pmns_status pmns_curve_named(pmns_curve** curve, const char* name);
/* `params` may be NULL. */
PMNS_API pmns_status pmns_curve_new(pmns_curve** curve, const pmns_curve_spec* spec,
                                    const pmns_params* params);
PMNS_API void pmns_curve_free(pmns_curve* curve);

PMNS_API pmns_status pmns_curve_modulus(const pmns_curve* curve, mpz_t p);
PMNS_API pmns_status pmns_curve_order(const pmns_curve* curve, mpz_t order);
PMNS_API pmns_status pmns_curve_generator(const pmns_curve* curve, pmns_point* generator);
/* 0 for NULL. */
PMNS_API size_t pmns_curve_byte_length(const pmns_curve* curve);
PMNS_API size_t pmns_curve_order_byte_length(const pmns_curve* curve);
/* The text lives as long as the curve. NULL for NULL. */
PMNS_API const char* pmns_curve_field(const pmns_curve* curve);
PMNS_API const char* pmns_curve_msm_field(const pmns_curve* curve);

PMNS_API pmns_status pmns_curve_contains(const pmns_curve* curve, int* contains,
                                         const pmns_point* point);
PMNS_API pmns_status pmns_curve_add(const pmns_curve* curve, pmns_point* r, const pmns_point* a,
                                    const pmns_point* b);
PMNS_API pmns_status pmns_curve_neg(const pmns_curve* curve, pmns_point* r,
                                    const pmns_point* point);
PMNS_API pmns_status pmns_curve_mul(const pmns_curve* curve, pmns_point* r, const pmns_point* point,
                                    const mpz_t scalar);
PMNS_API pmns_status pmns_curve_mul_bytes(const pmns_curve* curve, uint8_t* result, size_t length,
                                          const pmns_point* point, const uint8_t* scalar,
                                          size_t scalar_length);
PMNS_API pmns_status pmns_curve_mul_vartime(const pmns_curve* curve, pmns_point* r,
                                            const pmns_point* point, const mpz_t scalar);

PMNS_API pmns_status pmns_curve_msm(const pmns_curve* curve, pmns_point* r,
                                    const pmns_point* points, const mpz_srcptr* scalars,
                                    size_t count, int threads);
PMNS_API pmns_status pmns_curve_prepare(pmns_bases** bases, const pmns_curve* curve,
                                        const pmns_point* points, size_t count, int threads);
PMNS_API void pmns_bases_free(pmns_bases* bases);
/* 0 for NULL. */
PMNS_API size_t pmns_bases_size(const pmns_bases* bases);
PMNS_API pmns_status pmns_bases_msm(const pmns_bases* bases, pmns_point* r,
                                    const mpz_srcptr* scalars, size_t count, int threads);

/* A nonce of NULL asks the operating system for one. */
PMNS_API pmns_status pmns_ecdsa_sign(const pmns_curve* curve, mpz_t r, mpz_t s, const mpz_t secret,
                                     const uint8_t* digest, size_t digest_length, mpz_srcptr nonce);
/* The secret and the nonce have `length` bytes, and the signature twice as many. */
PMNS_API pmns_status pmns_ecdsa_sign_bytes(const pmns_curve* curve, uint8_t* signature,
                                           const uint8_t* secret, size_t length,
                                           const uint8_t* digest, size_t digest_length,
                                           const uint8_t* nonce);
PMNS_API pmns_status pmns_ecdsa_verify(const pmns_curve* curve, int* valid,
                                       const pmns_point* public_key, const uint8_t* digest,
                                       size_t digest_length, const mpz_t r, const mpz_t s);

/* *length is the room, and then the count of bytes. PMNS_CURVE_MAX_BYTES is always enough. */
#define PMNS_CURVE_MAX_BYTES 208
PMNS_API pmns_status pmns_curve_encode(const pmns_curve* curve, uint8_t* bytes, size_t* length,
                                       const pmns_point* point, int compressed);
PMNS_API pmns_status pmns_curve_decode(const pmns_curve* curve, pmns_point* r, const uint8_t* bytes,
                                       size_t length);
PMNS_API pmns_status pmns_signature_to_der(uint8_t* der, size_t* length, const mpz_t r,
                                           const mpz_t s);
PMNS_API pmns_status pmns_signature_from_der(mpz_t r, mpz_t s, const uint8_t* der, size_t length);

/* A public key takes 32 bytes, and a signature 64. */
PMNS_API pmns_status pmns_eddsa_public(const pmns_curve* curve, uint8_t* public_key,
                                       const uint8_t* seed, size_t seed_length);
PMNS_API pmns_status pmns_eddsa_sign(const pmns_curve* curve, uint8_t* signature,
                                     const uint8_t* seed, size_t seed_length,
                                     const uint8_t* message, size_t message_length);
PMNS_API pmns_status pmns_eddsa_verify(const pmns_curve* curve, int* valid,
                                       const uint8_t* public_key, size_t key_length,
                                       const uint8_t* message, size_t message_length,
                                       const uint8_t* signature, size_t signature_length);

PMNS_API pmns_status pmns_curve_map_new(pmns_curve_map** map, const pmns_curve* source,
                                        const char* form);
PMNS_API void pmns_curve_map_free(pmns_curve_map* map);
/* The caller frees the new curve. */
PMNS_API pmns_status pmns_curve_map_target(pmns_curve** target, const pmns_curve_map* map);
PMNS_API pmns_status pmns_curve_map_forward(const pmns_curve_map* map, pmns_point* r,
                                            const pmns_point* point);
PMNS_API pmns_status pmns_curve_map_backward(const pmns_curve_map* map, pmns_point* r,
                                             const pmns_point* point);

#ifdef __cplusplus
}
#endif

#endif
