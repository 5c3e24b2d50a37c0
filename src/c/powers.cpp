// The C interface: fixed bases, products of powers, batches and primes.
#include "c/c_api.hpp"
#include "parallel/batch.hpp"

using namespace pmns;
using namespace pmns::detail;

struct pmns_fixed_base {
  FixedBase value;
};

namespace {

/// Checks every destination before `batch` runs, and writes to none until it has returned.
template <class Batch>
void assign_all(const mpz_ptr* r, std::size_t count, Batch batch) {
  for (mpz_ptr destination : c_array(r, count)) required(destination);
  const Wiped results = batch();
  for (std::size_t i = 0; i < count; ++i) assign(r[i], results[i]);
}

template <auto Batch>
pmns_status raise_all(const mpz_ptr* r, const mpz_srcptr* bases, size_t base_count,
                      const mpz_srcptr* exponents, size_t exponent_count, const mpz_srcptr* moduli,
                      size_t modulus_count, int threads) {
  return guarded([&] {
    assign_all(r, common_length({base_count, exponent_count, modulus_count}, true), [&] {
      return Batch(c_integers(bases, base_count), c_integers(exponents, exponent_count),
                   c_integers(moduli, modulus_count), threads);
    });
  });
}

}  // namespace

pmns_status pmns_powm_batch(const mpz_ptr* r, const mpz_srcptr* bases, size_t base_count,
                            const mpz_srcptr* exponents, size_t exponent_count,
                            const mpz_srcptr* moduli, size_t modulus_count, int threads) {
  return raise_all<powm_batch>(r, bases, base_count, exponents, exponent_count, moduli,
                               modulus_count, threads);
}

pmns_status pmns_powm_batch_vartime(const mpz_ptr* r, const mpz_srcptr* bases, size_t base_count,
                                    const mpz_srcptr* exponents, size_t exponent_count,
                                    const mpz_srcptr* moduli, size_t modulus_count, int threads) {
  return raise_all<powm_batch_vartime>(r, bases, base_count, exponents, exponent_count, moduli,
                                       modulus_count, threads);
}

pmns_status pmns_rsa_private_batch(const pmns_rsa_key* key, const mpz_ptr* results,
                                   const mpz_srcptr* inputs, size_t count) {
  return guarded([&] {
    assign_all(results, count,
               [&] { return value(key).private_operation_batch(c_integers(inputs, count)); });
  });
}

pmns_status pmns_rsa_private_batch_bytes(const pmns_rsa_key* key, uint8_t* results,
                                         const uint8_t* inputs, size_t length) {
  return guarded([&] {
    value(key).private_operation_batch(c_array(results, length), c_array(inputs, length));
  });
}

pmns_status pmns_sqr_repeated(const pmns_field* field, pmns_element* r, const pmns_element* a,
                              int64_t count) {
  return guarded([&] { value(field).sqr_repeated(value(r), value(a), count); });
}

pmns_status pmns_multi_pow_vartime(const pmns_field* field, pmns_element* r,
                                   pmns_element* const* bases, const mpz_srcptr* exponents,
                                   size_t count) {
  return guarded([&] {
    value(field).multi_pow_vartime(value(r), gather(bases, count), c_integers(exponents, count));
  });
}

pmns_status pmns_inverse_batch(const pmns_field* field, pmns_element* const* r,
                               pmns_element* const* a, size_t count) {
  return scatter(r, count, [&](std::span<Element> results) {
    value(field).inverse_batch(results, gather(a, count));
  });
}

pmns_status pmns_fixed_base_new(pmns_fixed_base** fixed, const pmns_field* field,
                                const pmns_element* base, int64_t exponent_bits,
                                size_t table_bytes) {
  return make_handle(fixed, [&] {
    return FixedBase(value(field), value(base), exponent_bits,
                     table_bytes != 0 ? table_bytes : kDefaultTableBytes);
  });
}

void pmns_fixed_base_free(pmns_fixed_base* fixed) { delete fixed; }

size_t pmns_fixed_base_table_bytes(const pmns_fixed_base* fixed) {
  return fixed != nullptr ? fixed->value.table_bytes() : 0;
}

pmns_status pmns_fixed_base_pow(const pmns_fixed_base* fixed, pmns_element* r,
                                const mpz_t exponent) {
  return guarded([&] { value(fixed).pow(value(r), c_integer(exponent)); });
}

pmns_status pmns_fixed_base_pow_bytes(const pmns_fixed_base* fixed, pmns_element* r,
                                      const uint8_t* exponent, size_t length) {
  return guarded([&] { value(fixed).pow_bytes(value(r), c_array(exponent, length)); });
}

pmns_status pmns_fixed_base_pow_vartime(const pmns_fixed_base* fixed, pmns_element* r,
                                        const mpz_t exponent) {
  return guarded([&] { value(fixed).pow_vartime(value(r), c_integer(exponent)); });
}

pmns_status pmns_fixed_base_pow_batch(const pmns_fixed_base* fixed, pmns_element* const* r,
                                      const mpz_srcptr* exponents, size_t count) {
  return scatter(r, count, [&](std::span<Element> results) {
    value(fixed).pow_batch(results, c_integers(exponents, count));
  });
}

pmns_status pmns_is_probable_prime(int* prime, const mpz_t n) {
  return pmns_is_stronger_probable_prime(prime, n, 0);
}

pmns_status pmns_is_stronger_probable_prime(int* prime, const mpz_t n, uint64_t extra_rounds) {
  return guarded(
      [&] { *required(prime) = is_stronger_probable_prime(c_integer(n), extra_rounds) ? 1 : 0; });
}

pmns_status pmns_next_prime(mpz_t prime, const mpz_t n, int threads) {
  return guarded([&] {
    required(prime);
    assign(prime, next_prime(c_integer(n), threads));
  });
}

pmns_status pmns_prev_prime(mpz_t prime, const mpz_t n, int threads) {
  return guarded([&] {
    required(prime);
    assign(prime, prev_prime(c_integer(n), threads));
  });
}
