// Long calls: they run without the GIL, and stop when one of Python's signal handlers raises.
#pragma once
#include <gmpxx.h>

#include <functional>
#include <optional>

namespace pmns::python {

void run_released(const std::function<void()>& body);

/// Returns body(), which may not touch a Python object.
template <class Body>
auto released(Body body) {
  std::optional<decltype(body())> result;
  run_released([&] { result.emplace(body()); });
  return *std::move(result);
}

/// The same for a body of about `products` multiplications. One of a few microseconds keeps the
/// GIL, since taking it back from a busy thread takes 5 ms.
template <class Body>
auto released(const mpz_class& modulus, std::size_t products, Body body) {
  const std::size_t limbs = mpz_size(modulus.get_mpz_t());
  return products < (std::size_t{1} << 14) / (limbs * limbs + 16) ? body() : released(body);
}

/// Calls Python from within a released body, on the thread that released the GIL.
void with_gil(const std::function<void()>& body);

/// For a long loop that holds the GIL.
void check_signals();

}  // namespace pmns::python
