// The C interface: what a field offers beyond its ring.
#include "c/c_api.hpp"
#include "field/state.hpp"

using namespace pmns;
using namespace pmns::detail;

pmns_status pmns_is_zero(const pmns_field* field, int* zero, const pmns_element* a) {
  return guarded([&] { *required(zero) = static_cast<int>(value(field).is_zero(value(a))); });
}

pmns_status pmns_mul_int(const pmns_field* field, pmns_element* r, const pmns_element* a,
                         int64_t k) {
  return guarded([&] { value(field).mul_int(value(r), value(a), k); });
}

pmns_status pmns_dot(const pmns_field* field, pmns_element* r, pmns_element* const* a,
                     pmns_element* const* b, size_t count) {
  return guarded([&] {
    FieldState::of(value(field)).dot(value(r), count, [&](std::size_t i) {
      return std::pair(&value(required(a)[i]), &value(required(b)[i]));
    });
  });
}

pmns_status pmns_select(const pmns_field* field, pmns_element* r, int condition,
                        const pmns_element* a, const pmns_element* b) {
  return guarded([&] { value(field).select(value(r), condition != 0, value(a), value(b)); });
}

pmns_status pmns_swap(const pmns_field* field, int condition, pmns_element* a, pmns_element* b) {
  return guarded([&] { value(field).swap(condition != 0, value(a), value(b)); });
}

pmns_status pmns_jacobi(const pmns_field* field, int* symbol, const pmns_element* a) {
  return guarded([&] { *required(symbol) = value(field).jacobi(value(a)); });
}

pmns_status pmns_jacobi_vartime(const pmns_field* field, int* symbol, const pmns_element* a) {
  return guarded([&] { *required(symbol) = value(field).jacobi_vartime(value(a)); });
}

pmns_status pmns_sqrt(const pmns_field* field, int* found, pmns_element* r, const pmns_element* a) {
  return guarded([&] {
    required(found);
    *found = static_cast<int>(value(field).sqrt(value(r), value(a)));
  });
}
