// The C interface: what systems, fields and elements hold.

#include "c/c_api.hpp"
#include "field/state.hpp"

using namespace pmns;
using namespace pmns::detail;

namespace {

template <class Make>
pmns_status make_string(char** text, Make make) {
  return guarded([&] {
    *required(text) = nullptr;
    const std::string made = make();
    *text = new char[made.size() + 1];
    std::memcpy(*text, made.c_str(), made.size() + 1);
  });
}

/// Writes to no destination unless all are there.
void assign_polynomial(const mpz_ptr* r, std::size_t count, const Polynomial& x) {
  if (count != x.size()) {
    refuse("the polynomial has {} coefficients, not {}", x.size(), count);
  }
  for (const mpz_ptr coefficient : c_array(r, count)) required(coefficient);
  for (std::size_t i = 0; i < count; ++i) assign(r[i], x[i]);
}

/// r = make(field), for an r that is of this field.
template <class Make>
pmns_status store(const pmns_field* field, pmns_element* r, Make make) {
  return guarded([&] {
    FieldState::of(value(field)).check_destination(value(r));
    value(r) = make(value(field));
  });
}

/// The caller's source of random bits, as a C++ generator.
struct RandomBits {
  using result_type = std::uint64_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return UINT64_MAX; }
  result_type operator()() const { return next(context); }
  std::uint64_t (*next)(void*);
  void* context;
};

}  // namespace

void pmns_string_free(char* text) { delete[] text; }

pmns_status pmns_params_to_json(char** text, const pmns_params* params) {
  return make_string(text, [&] { return value(params).to_json(); });
}

pmns_status pmns_params_describe(char** text, const pmns_params* params) {
  return make_string(text, [&] { return value(params).describe(); });
}

// The names of methods and instruction sets are literals, and so end in a zero byte.
pmns_status pmns_params_get_info(const pmns_params* params, pmns_params_info* info) {
  return guarded([&] {
    const System& system = value(params).system();
    *required(info) = {.method = to_string(system.method).data(),
                       .composite = system.composite ? 1 : 0,
                       .automatic = system.automatic ? 1 : 0,
                       .n = params->value.n(),
                       .delta = system.delta,
                       .phi_bits = system.bases[0].empty() ? params->value.phi_bits() : 0,
                       .basis_rows = static_cast<int>(system.basis.size()),
                       .digits = system.shape.digits,
                       .digit_bits = system.shape.digit_bits,
                       .phi_digits = system.shape.phi_digits};
  });
}

pmns_status pmns_params_modulus(const pmns_params* params, mpz_t modulus) {
  return guarded([&] { assign(modulus, value(params).modulus()); });
}

pmns_status pmns_params_gamma(const pmns_params* params, mpz_t gamma) {
  return guarded([&] { assign(gamma, value(params).system().gamma); });
}

pmns_status pmns_params_rho(const pmns_params* params, mpz_t rho) {
  return guarded([&] { assign(rho, value(params).system().rho); });
}

pmns_status pmns_params_phi(const pmns_params* params, mpz_t phi) {
  return guarded([&] { assign(phi, value(params).phi()); });
}

pmns_status pmns_params_base(const pmns_params* params, const mpz_ptr* r, size_t* count,
                             size_t base) {
  return guarded([&] {
    const auto& bases = value(params).system().bases;
    if (base >= bases.size()) refuse("a base is 0 or 1, not {}", base);
    if (r != nullptr) assign_polynomial(r, *required(count), bases[base]);
    *required(count) = bases[base].size();
  });
}

pmns_status pmns_params_external(const pmns_params* params, const mpz_ptr* r, size_t count) {
  return guarded([&] { assign_polynomial(r, count, value(params).system().external); });
}

pmns_status pmns_params_basis_row(const pmns_params* params, const mpz_ptr* r, size_t count,
                                  size_t row) {
  return guarded([&] {
    const auto& basis = value(params).system().basis;
    if (row >= basis.size()) {
      refuse("the basis has {} rows, and none at {}", basis.size(), row);
    }
    assign_polynomial(r, count, basis[row]);
  });
}

pmns_status pmns_params_m(const pmns_params* params, const mpz_ptr* r, size_t count) {
  return guarded([&] {
    const Polynomial& m = value(params).system().m;
    if (m.empty()) throw Error("the system has a basis, and no M");
    assign_polynomial(r, count, m);
  });
}

pmns_status pmns_field_get_info(const pmns_field* field, pmns_field_info* info) {
  return guarded([&] {
    const Field& inner = value(field);
    *required(info) = {to_string(inner.method()).data(), to_string(inner.isa()).data(),
                       inner.threads()};
  });
}

int pmns_element_magnitude(const pmns_element* element) {
  return element != nullptr ? element->value.magnitude() : 0;
}

pmns_status pmns_zero(const pmns_field* field, pmns_element* r) {
  return store(field, r, [](const Field& inner) { return inner.zero(); });
}

pmns_status pmns_one(const pmns_field* field, pmns_element* r) {
  return store(field, r, [](const Field& inner) { return inner.one(); });
}

pmns_status pmns_random(const pmns_field* field, pmns_element* r) {
  return store(field, r, [](const Field& inner) { return inner.random(); });
}

pmns_status pmns_copy(const pmns_field* field, pmns_element* r, const pmns_element* a) {
  return store(field, r, [&](const Field& inner) {
    FieldState::of(inner).check(value(a));
    return a->value;
  });
}

pmns_status pmns_from_mpz_random(const pmns_field* field, pmns_element* r, const mpz_t x,
                                 uint64_t (*random)(void* context), void* context) {
  return store(field, r, [&](const Field& inner) {
    RandomBits bits{required(random), context};
    return inner.from_integer(c_integer(x), bits);
  });
}

pmns_status pmns_coefficients(const pmns_field* field, const mpz_ptr* r, size_t count,
                              const pmns_element* a) {
  return guarded([&] { assign_polynomial(r, count, value(field).coefficients(value(a))); });
}

pmns_status pmns_from_coefficients(const pmns_field* field, pmns_element* r,
                                   const mpz_srcptr* coefficients, size_t count) {
  return store(field, r, [&](const Field& inner) {
    return inner.from_coefficients(c_integers(coefficients, count));
  });
}

pmns_status pmns_rsa_modulus(const pmns_rsa_key* key, mpz_t modulus) {
  return guarded([&] { assign(modulus, value(key).modulus()); });
}
