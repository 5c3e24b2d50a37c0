#include "c/c_api.hpp"

#include "powm/powm.hpp"

using namespace pmns;
using namespace pmns::detail;

namespace {

/// Not a std::string, so that recording "out of memory" needs none.
thread_local std::array<char, 1024> last_error{};

template <class Operation, class... Operands>
pmns_status operate(Operation operation, const pmns_field* field, Operands*... operands) {
  return guarded([&] { (value(field).*operation)(value(operands)...); });
}

FieldOptions translate(const pmns_field_options* options) {
  const pmns_field_options given = options != nullptr ? *options : pmns_field_options{};
  FieldOptions chosen;
  if (given.threads != 0) chosen.threads = given.threads;
  if (given.scheduler != nullptr) chosen.scheduler = parse_scheduler(given.scheduler);
  if (given.isa != nullptr) chosen.isa = parse_isa(given.isa);
  return chosen;
}

}  // namespace

const char* pmns_last_error(void) { return last_error.data(); }

pmns_status pmns_fail(pmns_status status, const char* message) {
  const std::string_view text = message != nullptr ? message : "";
  const std::size_t length = std::min(text.size(), last_error.size() - 1);
  std::memmove(last_error.data(), text.data(), length);
  last_error[length] = '\0';
  return status;
}

pmns_status pmns_named_prime(mpz_t prime, const char* name) {
  return guarded([&] { assign(prime, named_prime(required(name))); });
}

pmns_status pmns_powm(mpz_t r, const mpz_t base, const mpz_t exponent, const mpz_t modulus) {
  return guarded([&] {
    pmns::detail::powm(required(r), required(base), required(exponent), required(modulus));
  });
}

pmns_status pmns_powm_sec(mpz_t r, const mpz_t base, const mpz_t exponent, const mpz_t modulus) {
  return guarded(
      [&] { assign(r, powm_sec(c_integer(base), c_integer(exponent), c_integer(modulus))); });
}

pmns_status pmns_params_load(pmns_params** params, const char* file) {
  return make_handle(params, [&] { return Parameters::load(required(file)); });
}

pmns_status pmns_params_from_json(pmns_params** params, const char* text) {
  return make_handle(params, [&] { return Parameters::from_json(required(text)); });
}

pmns_status pmns_params_save(const pmns_params* params, const char* file) {
  return guarded([&] { value(params).save(required(file)); });
}

void pmns_params_free(pmns_params* params) { delete params; }

pmns_status pmns_field_new(pmns_field** field, const pmns_params* params,
                           const pmns_field_options* options) {
  return make_handle(field, [&] { return Field(value(params), translate(options)); });
}

pmns_status pmns_field_from_modulus(pmns_field** field, const mpz_t modulus, const char* method,
                                    const pmns_field_options* options) {
  return make_handle(field, [&] {
    FieldOptions chosen = translate(options);
    if (method != nullptr) chosen.method = parse_method(method);
    return Field(c_integer(modulus), chosen);
  });
}

void pmns_field_free(pmns_field* field) { delete field; }

pmns_status pmns_field_modulus(const pmns_field* field, mpz_t modulus) {
  return guarded([&] { assign(modulus, value(field).modulus()); });
}

size_t pmns_field_byte_length(const pmns_field* field) {
  return field != nullptr ? field->value.byte_length() : 0;
}

pmns_status pmns_element_new(pmns_element** element, const pmns_field* field) {
  return make_handle(element, [&] { return value(field).zero(); });
}

void pmns_element_free(pmns_element* element) { delete element; }

pmns_status pmns_from_mpz(const pmns_field* field, pmns_element* r, const mpz_t x) {
  return guarded([&] { value(r) = value(field).from_integer(c_integer(x)); });
}

pmns_status pmns_to_mpz(const pmns_field* field, mpz_t x, const pmns_element* a) {
  return guarded([&] { assign(x, value(field).to_integer(value(a))); });
}

pmns_status pmns_from_bytes(const pmns_field* field, pmns_element* r, const uint8_t* bytes,
                            size_t length) {
  return guarded([&] { value(r) = value(field).from_bytes(c_array(bytes, length)); });
}

pmns_status pmns_to_bytes(const pmns_field* field, uint8_t* bytes, size_t length,
                          const pmns_element* a) {
  return guarded([&] { value(field).to_bytes(c_array(bytes, length), value(a)); });
}

pmns_status pmns_mul(const pmns_field* field, pmns_element* r, const pmns_element* a,
                     const pmns_element* b) {
  return operate(&Field::mul, field, r, a, b);
}

pmns_status pmns_add(const pmns_field* field, pmns_element* r, const pmns_element* a,
                     const pmns_element* b) {
  return operate(&Field::add, field, r, a, b);
}

pmns_status pmns_sub(const pmns_field* field, pmns_element* r, const pmns_element* a,
                     const pmns_element* b) {
  return operate(&Field::sub, field, r, a, b);
}

pmns_status pmns_sqr(const pmns_field* field, pmns_element* r, const pmns_element* a) {
  return operate(&Field::sqr, field, r, a);
}

pmns_status pmns_neg(const pmns_field* field, pmns_element* r, const pmns_element* a) {
  return operate(&Field::neg, field, r, a);
}

pmns_status pmns_reduce(const pmns_field* field, pmns_element* r, const pmns_element* a) {
  return operate(&Field::reduce, field, r, a);
}

pmns_status pmns_inverse(const pmns_field* field, pmns_element* r, const pmns_element* a) {
  return operate(&Field::inverse, field, r, a);
}

pmns_status pmns_inverse_vartime(const pmns_field* field, pmns_element* r, const pmns_element* a) {
  return operate(&Field::inverse_vartime, field, r, a);
}

pmns_status pmns_equal(const pmns_field* field, int* equal, const pmns_element* a,
                       const pmns_element* b) {
  return guarded(
      [&] { *required(equal) = static_cast<int>(value(field).equal(value(a), value(b))); });
}

pmns_status pmns_pow(const pmns_field* field, pmns_element* r, const pmns_element* a,
                     const mpz_t exponent) {
  return guarded([&] { value(field).pow(value(r), value(a), c_integer(exponent)); });
}

pmns_status pmns_pow_vartime(const pmns_field* field, pmns_element* r, const pmns_element* a,
                             const mpz_t exponent) {
  return guarded([&] { value(field).pow_vartime(value(r), value(a), c_integer(exponent)); });
}

pmns_status pmns_pow_bytes(const pmns_field* field, pmns_element* r, const pmns_element* a,
                           const uint8_t* exponent, size_t length) {
  return guarded([&] { value(field).pow_bytes(value(r), value(a), c_array(exponent, length)); });
}

pmns_status pmns_mul_batch(const pmns_field* field, pmns_element* const* r, pmns_element* const* a,
                           pmns_element* const* b, size_t count) {
  return scatter(r, count, [&](std::span<Element> results) {
    value(field).mul_batch(results, gather(a, count), gather(b, count));
  });
}

pmns_status pmns_pow_batch(const pmns_field* field, pmns_element* const* r, pmns_element* const* a,
                           const mpz_srcptr* exponents, size_t count) {
  return scatter(r, count, [&](std::span<Element> results) {
    value(field).pow_batch(results, gather(a, count), c_integers(exponents, count));
  });
}

pmns_status pmns_rsa_key_new(pmns_rsa_key** key, const pmns_params* p, const pmns_params* q,
                             const mpz_t d, int threads) {
  return make_handle(key, [&] { return RsaKey(value(p), value(q), c_integer(d), threads); });
}

pmns_status pmns_rsa_key_from_primes(pmns_rsa_key** key, const mpz_t p, const mpz_t q,
                                     const mpz_t d, int threads) {
  return make_handle(key,
                     [&] { return RsaKey(c_integer(p), c_integer(q), c_integer(d), threads); });
}

void pmns_rsa_key_free(pmns_rsa_key* key) { delete key; }

size_t pmns_rsa_byte_length(const pmns_rsa_key* key) {
  return key != nullptr ? key->value.byte_length() : 0;
}

pmns_status pmns_rsa_private(const pmns_rsa_key* key, mpz_t result, const mpz_t input) {
  return guarded([&] { assign(result, value(key).private_operation(c_integer(input))); });
}

pmns_status pmns_rsa_private_bytes(const pmns_rsa_key* key, uint8_t* result, const uint8_t* input,
                                   size_t length) {
  return guarded(
      [&] { value(key).private_operation(c_array(result, length), c_array(input, length)); });
}
