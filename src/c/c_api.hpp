// What the two halves of the C interface share: the handles, and the wall that stops exceptions.
#pragma once
#include <pmns/pmns.h>

#include <new>
#include <pmns/pmns.hpp>

#include "support/secrets.hpp"

struct pmns_params {
  pmns::Parameters value;
};

struct pmns_field {
  pmns::Field value;
};

struct pmns_element {
  pmns::Element value;
};

struct pmns_rsa_key {
  pmns::RsaKey value;
};

namespace pmns::detail {

/// Carries a status, whose message is already recorded, out to guarded().
struct Stopped : std::exception {
  explicit Stopped(pmns_status why) : status(why) {}
  pmns_status status;
};

template <class T>
T* required(T* pointer) {
  if (pointer == nullptr) throw Stopped(pmns_fail(PMNS_ERROR_NULL, "an argument is NULL"));
  return pointer;
}

/// An empty array may be NULL.
template <class T>
std::span<T> c_array(T* first, std::size_t count) {
  return {count == 0 ? first : required(first), count};
}

inline Wiped<mpz_class> c_integer(mpz_srcptr x) { return mpz_class(required(x)); }

inline Wiped<std::vector<mpz_class>> c_integers(const mpz_srcptr* first, std::size_t count) {
  Wiped<std::vector<mpz_class>> result;
  for (const mpz_srcptr x : c_array(first, count)) result.push_back(c_integer(x));
  return result;
}

template <class Body>
pmns_status guarded(Body body) noexcept {
  try {
    body();
    return PMNS_OK;
  } catch (const Stopped& stopped) {
    return stopped.status;
  } catch (const Error& error) {
    return pmns_fail(PMNS_ERROR_INPUT, error.what());
  } catch (const std::bad_alloc&) {
    return pmns_fail(PMNS_ERROR_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return pmns_fail(PMNS_ERROR_OTHER, error.what());
  } catch (...) {
    return pmns_fail(PMNS_ERROR_OTHER, "an exception of unknown type");
  }
}

template <class Handle, class Make>
pmns_status make_handle(Handle** handle, Make make) noexcept {
  return guarded([&] {
    *required(handle) = nullptr;
    *handle = new Handle{make()};
  });
}

template <class Handle>
auto& value(Handle* handle) {
  return required(handle)->value;
}

inline void assign(mpz_ptr destination, const mpz_class& x) {
  mpz_set(required(destination), x.get_mpz_t());
}

inline void assign(mpz_ptr destination, mpz_class&& x) {
  const Wiped<mpz_class> result = std::move(x);
  assign(destination, result);
}

inline std::vector<Element> gather(pmns_element* const* handles, std::size_t count) {
  std::vector<Element> elements;
  for (const pmns_element* handle : c_array(handles, count)) elements.push_back(value(handle));
  return elements;
}

/// Works on copies of the destinations, which leaves the handles alone if `batch` throws.
template <class Batch>
pmns_status scatter(pmns_element* const* r, std::size_t count, Batch batch) {
  return guarded([&] {
    std::vector<Element> results = gather(r, count);
    batch(results);
    for (std::size_t i = 0; i < count; ++i) r[i]->value = std::move(results[i]);
  });
}

}  // namespace pmns::detail
