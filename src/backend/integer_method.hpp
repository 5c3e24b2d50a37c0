// A method that needs only the modulus.
#pragma once
#include <memory>

#include "backend/backend.hpp"

namespace pmns::detail {

/// A back end, or why the method cannot serve this modulus or CPU, as words that follow its name.
struct Attempt {
  std::unique_ptr<Backend> backend{};
  std::string_view obstacle{};
};

struct IntegerMethod {
  MethodSpec spec;
  /// The modulus is positive, and has at most spec.max_bits bits.
  Attempt (*make)(const mpz_class& modulus, const BackendOptions& options);
};

}  // namespace pmns::detail
