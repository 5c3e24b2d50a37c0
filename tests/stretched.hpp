#pragma once
#include <functional>
#include <pmns/error.hpp>
#include <pmns/parameters.hpp>

namespace pmns::test {

/// The same system with the largest rho that the bounds and `suits` accept, which takes the kernels
/// to their limits.
inline Parameters stretched(Parameters parameters,
                            const std::function<bool(const Parameters&)>& suits = {}) {
  for (mpz_class step = parameters.phi(); step > parameters.system().rho >> 12; step /= 2) {
    System system = parameters.system();
    system.rho += step;
    try {
      const Parameters larger(system);
      if (!suits || suits(larger)) parameters = larger;
    } catch (const Error&) {
      continue;
    }
  }
  return parameters;
}

}  // namespace pmns::test
