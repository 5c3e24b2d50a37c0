/* The C interface. Each function does what its C++ namesake does: see docs/api.md.
 *
 * A function that can fail returns a status, and pmns_last_error() then names the cause. One that
 * makes a handle stores it through its first argument, or stores NULL on failure. Handles may be
 * freed in any order, and freeing NULL does nothing. */
#ifndef PMNS_PMNS_H
#define PMNS_PMNS_H

#include <gmp.h>
#include <pmns/export.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum pmns_status {
  PMNS_OK = 0,
  PMNS_ERROR_INPUT = 1,     /* The library refused a value or a file: pmns::Error in C++. */
  PMNS_ERROR_NULL = 2,      /* A pointer that may not be NULL was. */
  PMNS_ERROR_MEMORY = 3,    /* An allocation failed. */
  PMNS_ERROR_CANCELLED = 4, /* For a progress callback to return */
  PMNS_ERROR_OTHER = 5
} pmns_status;

/* The message of this thread's latest failure. It stays valid until the next one. */
PMNS_API const char* pmns_last_error(void);
/* Makes `message` that message and returns `status`. A callback gives its reason this way. */
PMNS_API pmns_status pmns_fail(pmns_status status, const char* message);

typedef struct pmns_params pmns_params;
typedef struct pmns_field pmns_field;
typedef struct pmns_element pmns_element;
typedef struct pmns_fixed_base pmns_fixed_base;
typedef struct pmns_rsa_key pmns_rsa_key;

/* Every mpz_t, results included, must be initialised. */
PMNS_API pmns_status pmns_named_prime(mpz_t prime, const char* name);
PMNS_API pmns_status pmns_is_probable_prime(int* prime, const mpz_t n);
PMNS_API pmns_status pmns_is_stronger_probable_prime(int* prime, const mpz_t n,
                                                     uint64_t extra_rounds);
PMNS_API pmns_status pmns_next_prime(mpz_t prime, const mpz_t n, int threads);
PMNS_API pmns_status pmns_prev_prime(mpz_t prime, const mpz_t n, int threads);

/* As mpz_powm, and r may be any of the others. Where GMP would divide by zero these fail, and leave
 * r as it was. */
PMNS_API pmns_status pmns_powm(mpz_t r, const mpz_t base, const mpz_t exponent,
                               const mpz_t modulus);
PMNS_API pmns_status pmns_powm_sec(mpz_t r, const mpz_t base, const mpz_t exponent,
                                   const mpz_t modulus);
/* The counts are equal, but an array of one value serves every item. r has a place for each item,
 * and none is changed on failure. */
PMNS_API pmns_status pmns_powm_batch(const mpz_ptr* r, const mpz_srcptr* bases, size_t base_count,
                                     const mpz_srcptr* exponents, size_t exponent_count,
                                     const mpz_srcptr* moduli, size_t modulus_count, int threads);
PMNS_API pmns_status pmns_powm_batch_vartime(const mpz_ptr* r, const mpz_srcptr* bases,
                                             size_t base_count, const mpz_srcptr* exponents,
                                             size_t exponent_count, const mpz_srcptr* moduli,
                                             size_t modulus_count, int threads);

/* Zero in a field asks for its default. */
typedef struct pmns_generate_options {
  const char* method;   /* "auto", or a PMNS method such as "residue" or "red64" */
  int n;                /* The degree of E */
  int least_n;          /* Not zero: look for the least n instead of the fastest. */
  const char* external; /* E, as in "X^189 - 2" */
  int has_delta;        /* Not zero: use `delta`, which may itself be zero. */
  int delta;
  const mpz_srcptr* factors; /* The prime factors of a composite modulus, with repeats */
  size_t factor_count;
  uint64_t seed;
  /* Any status but PMNS_OK stops the generation, which then returns it. */
  pmns_status (*progress)(void* context, const char* stage, double done);
  void* context;
} pmns_generate_options;

/* The two functions of the library pmns_gen, which needs FLINT. `options` may be NULL. */
PMNS_API pmns_status pmns_generate(pmns_params** params, const mpz_t modulus,
                                   const pmns_generate_options* options);
/* With a root of E of your own. Without E, it implies X^n - lambda. */
PMNS_API pmns_status pmns_generate_with_gamma(pmns_params** params, const mpz_t modulus,
                                              const mpz_t gamma,
                                              const pmns_generate_options* options);

PMNS_API pmns_status pmns_params_load(pmns_params** params, const char* file);
PMNS_API pmns_status pmns_params_from_json(pmns_params** params, const char* text);
PMNS_API pmns_status pmns_params_save(const pmns_params* params, const char* file);
PMNS_API void pmns_params_free(pmns_params* params);

/* Both make a string, as others make a handle. */
PMNS_API pmns_status pmns_params_to_json(char** text, const pmns_params* params);
PMNS_API pmns_status pmns_params_describe(char** text, const pmns_params* params);
PMNS_API void pmns_string_free(char* text);

/* The small values of a system. Its name of a method stays valid for good. */
typedef struct pmns_params_info {
  const char* method;
  int composite; /* 1 if the modulus is not prime */
  int automatic; /* 1 if "auto" chose the method */
  int n;
  int delta;
  int phi_bits;   /* phi = 2^phi_bits, or 0 for residue, whose phi is no power of two */
  int basis_rows; /* n, or 0 for a system that has M instead */
  int digits;     /* This and the next two are the shape of a spectral system, or 0. */
  int digit_bits;
  int phi_digits;
} pmns_params_info;

PMNS_API pmns_status pmns_params_get_info(const pmns_params* params, pmns_params_info* info);
PMNS_API pmns_status pmns_params_modulus(const pmns_params* params, mpz_t modulus);
PMNS_API pmns_status pmns_params_gamma(const pmns_params* params, mpz_t gamma);
PMNS_API pmns_status pmns_params_rho(const pmns_params* params, mpz_t rho);
PMNS_API pmns_status pmns_params_phi(const pmns_params* params, mpz_t phi);
/* The primes of base 0 or 1, which only residue has. With NULL for `r`, it sets only `*count`. */
PMNS_API pmns_status pmns_params_base(const pmns_params* params, const mpz_ptr* r, size_t* count,
                                      size_t base);
/* Coefficients, lowest degree first. `count` is n + 1 for E, and n for any other polynomial. */
PMNS_API pmns_status pmns_params_external(const pmns_params* params, const mpz_ptr* r,
                                          size_t count);
PMNS_API pmns_status pmns_params_basis_row(const pmns_params* params, const mpz_ptr* r,
                                           size_t count, size_t row);
PMNS_API pmns_status pmns_params_m(const pmns_params* params, const mpz_ptr* r, size_t count);

/* Zero in a field asks for its default. */
typedef struct pmns_field_options {
  int threads;
  const char* scheduler; /* "pthread" or "openmp" */
  const char* isa;       /* The most to use: "portable", "avx2" or "avx512" */
} pmns_field_options;

/* `options` may be NULL. */
PMNS_API pmns_status pmns_field_new(pmns_field** field, const pmns_params* params,
                                    const pmns_field_options* options);
/* For any modulus, with no parameters. `method` is "auto", "twin", "mont52", "mont29", "limbs" or
 * NULL. */
PMNS_API pmns_status pmns_field_from_modulus(pmns_field** field, const mpz_t modulus,
                                             const char* method, const pmns_field_options* options);
PMNS_API void pmns_field_free(pmns_field* field);
PMNS_API pmns_status pmns_field_modulus(const pmns_field* field, mpz_t modulus);
/* 0 for NULL. */
PMNS_API size_t pmns_field_byte_length(const pmns_field* field);

/* What a field uses. The names stay valid for good. */
typedef struct pmns_field_info {
  const char* method;
  const char* isa;
  int threads;
} pmns_field_info;

PMNS_API pmns_status pmns_field_get_info(const pmns_field* field, pmns_field_info* info);

/* A new element is zero. */
PMNS_API pmns_status pmns_element_new(pmns_element** element, const pmns_field* field);
PMNS_API void pmns_element_free(pmns_element* element);
/* 0 for NULL. */
PMNS_API int pmns_element_magnitude(const pmns_element* element);

/* After the field comes the destination, which may be the same as any operand. Bytes are
 * big-endian, and there are pmns_field_byte_length() of them. */
PMNS_API pmns_status pmns_from_mpz(const pmns_field* field, pmns_element* r, const mpz_t x);
PMNS_API pmns_status pmns_to_mpz(const pmns_field* field, mpz_t x, const pmns_element* a);
PMNS_API pmns_status pmns_from_bytes(const pmns_field* field, pmns_element* r, const uint8_t* bytes,
                                     size_t length);
PMNS_API pmns_status pmns_to_bytes(const pmns_field* field, uint8_t* bytes, size_t length,
                                   const pmns_element* a);

PMNS_API pmns_status pmns_zero(const pmns_field* field, pmns_element* r);
PMNS_API pmns_status pmns_one(const pmns_field* field, pmns_element* r);
PMNS_API pmns_status pmns_copy(const pmns_field* field, pmns_element* r, const pmns_element* a);

/* These need a PMNS. `random` gives 64 uniform bits a call, and `count` is n. */
PMNS_API pmns_status pmns_from_mpz_random(const pmns_field* field, pmns_element* r, const mpz_t x,
                                          uint64_t (*random)(void* context), void* context);
PMNS_API pmns_status pmns_coefficients(const pmns_field* field, const mpz_ptr* r, size_t count,
                                       const pmns_element* a);
PMNS_API pmns_status pmns_from_coefficients(const pmns_field* field, pmns_element* r,
                                            const mpz_srcptr* coefficients, size_t count);

PMNS_API pmns_status pmns_mul(const pmns_field* field, pmns_element* r, const pmns_element* a,
                              const pmns_element* b);
PMNS_API pmns_status pmns_add(const pmns_field* field, pmns_element* r, const pmns_element* a,
                              const pmns_element* b);
PMNS_API pmns_status pmns_sub(const pmns_field* field, pmns_element* r, const pmns_element* a,
                              const pmns_element* b);
PMNS_API pmns_status pmns_sqr(const pmns_field* field, pmns_element* r, const pmns_element* a);
PMNS_API pmns_status pmns_neg(const pmns_field* field, pmns_element* r, const pmns_element* a);
PMNS_API pmns_status pmns_reduce(const pmns_field* field, pmns_element* r, const pmns_element* a);
PMNS_API pmns_status pmns_inverse(const pmns_field* field, pmns_element* r, const pmns_element* a);
PMNS_API pmns_status pmns_inverse_vartime(const pmns_field* field, pmns_element* r,
                                          const pmns_element* a);
PMNS_API pmns_status pmns_equal(const pmns_field* field, int* equal, const pmns_element* a,
                                const pmns_element* b);
PMNS_API pmns_status pmns_is_zero(const pmns_field* field, int* zero, const pmns_element* a);
PMNS_API pmns_status pmns_random(const pmns_field* field, pmns_element* r);
/* k is public. */
PMNS_API pmns_status pmns_mul_int(const pmns_field* field, pmns_element* r, const pmns_element* a,
                                  int64_t k);
/* The sum of a[i] * b[i], over arrays of `count` handles. */
PMNS_API pmns_status pmns_dot(const pmns_field* field, pmns_element* r, pmns_element* const* a,
                              pmns_element* const* b, size_t count);
/* Any condition but 0 is true, and it may be a secret. */
PMNS_API pmns_status pmns_select(const pmns_field* field, pmns_element* r, int condition,
                                 const pmns_element* a, const pmns_element* b);
PMNS_API pmns_status pmns_swap(const pmns_field* field, int condition, pmns_element* a,
                               pmns_element* b);
PMNS_API pmns_status pmns_jacobi(const pmns_field* field, int* symbol, const pmns_element* a);
PMNS_API pmns_status pmns_jacobi_vartime(const pmns_field* field, int* symbol,
                                         const pmns_element* a);
/* If a has no square root, *found is 0 and r stays as it was. */
PMNS_API pmns_status pmns_sqrt(const pmns_field* field, int* found, pmns_element* r,
                               const pmns_element* a);

PMNS_API pmns_status pmns_pow(const pmns_field* field, pmns_element* r, const pmns_element* a,
                              const mpz_t exponent);
PMNS_API pmns_status pmns_pow_vartime(const pmns_field* field, pmns_element* r,
                                      const pmns_element* a, const mpz_t exponent);
/* The exponent is big-endian and of any length. */
PMNS_API pmns_status pmns_pow_bytes(const pmns_field* field, pmns_element* r, const pmns_element* a,
                                    const uint8_t* exponent, size_t length);
PMNS_API pmns_status pmns_sqr_repeated(const pmns_field* field, pmns_element* r,
                                       const pmns_element* a, int64_t count);
PMNS_API pmns_status pmns_multi_pow_vartime(const pmns_field* field, pmns_element* r,
                                            pmns_element* const* bases, const mpz_srcptr* exponents,
                                            size_t count);

/* Arrays of `count` handles, of which only those in r are changed, and none on failure. */
PMNS_API pmns_status pmns_mul_batch(const pmns_field* field, pmns_element* const* r,
                                    pmns_element* const* a, pmns_element* const* b, size_t count);
PMNS_API pmns_status pmns_pow_batch(const pmns_field* field, pmns_element* const* r,
                                    pmns_element* const* a, const mpz_srcptr* exponents,
                                    size_t count);
PMNS_API pmns_status pmns_inverse_batch(const pmns_field* field, pmns_element* const* r,
                                        pmns_element* const* a, size_t count);

/* Zero for `table_bytes` asks for the default, 4 MiB. */
PMNS_API pmns_status pmns_fixed_base_new(pmns_fixed_base** fixed, const pmns_field* field,
                                         const pmns_element* base, int64_t exponent_bits,
                                         size_t table_bytes);
PMNS_API void pmns_fixed_base_free(pmns_fixed_base* fixed);
/* 0 for NULL. */
PMNS_API size_t pmns_fixed_base_table_bytes(const pmns_fixed_base* fixed);
PMNS_API pmns_status pmns_fixed_base_pow(const pmns_fixed_base* fixed, pmns_element* r,
                                         const mpz_t exponent);
PMNS_API pmns_status pmns_fixed_base_pow_bytes(const pmns_fixed_base* fixed, pmns_element* r,
                                               const uint8_t* exponent, size_t length);
PMNS_API pmns_status pmns_fixed_base_pow_vartime(const pmns_fixed_base* fixed, pmns_element* r,
                                                 const mpz_t exponent);
PMNS_API pmns_status pmns_fixed_base_pow_batch(const pmns_fixed_base* fixed, pmns_element* const* r,
                                               const mpz_srcptr* exponents, size_t count);

/* The raw private operation by CRT, from systems for the two primes and the private exponent. */
PMNS_API pmns_status pmns_rsa_key_new(pmns_rsa_key** key, const pmns_params* p,
                                      const pmns_params* q, const mpz_t d, int threads);
/* The same from the primes themselves. */
PMNS_API pmns_status pmns_rsa_key_from_primes(pmns_rsa_key** key, const mpz_t p, const mpz_t q,
                                              const mpz_t d, int threads);
PMNS_API void pmns_rsa_key_free(pmns_rsa_key* key);
PMNS_API pmns_status pmns_rsa_modulus(const pmns_rsa_key* key, mpz_t modulus);
/* 0 for NULL. */
PMNS_API size_t pmns_rsa_byte_length(const pmns_rsa_key* key);
PMNS_API pmns_status pmns_rsa_private(const pmns_rsa_key* key, mpz_t result, const mpz_t input);
PMNS_API pmns_status pmns_rsa_private_bytes(const pmns_rsa_key* key, uint8_t* result,
                                            const uint8_t* input, size_t length);
/* For `count` inputs, or for blocks laid end to end in `length` bytes. A failure changes no result.
 */
PMNS_API pmns_status pmns_rsa_private_batch(const pmns_rsa_key* key, const mpz_ptr* results,
                                            const mpz_srcptr* inputs, size_t count);
PMNS_API pmns_status pmns_rsa_private_batch_bytes(const pmns_rsa_key* key, uint8_t* results,
                                                  const uint8_t* inputs, size_t length);

#ifdef __cplusplus
}
#endif

#endif
