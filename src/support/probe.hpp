// The benchmark must say what did the work, and on how many threads. Only a call itself knows that.
#pragma once
#include <string_view>

namespace pmns::detail {

/// The one implementation is in bench/tally.hpp.
class Probe {
 public:
  /// A call has picked an arithmetic for itself. The name is a constant.
  virtual void chose(std::string_view arithmetic) = 0;
  /// This many threads did a product, a power or a batch that was meant for several.
  virtual void shared(int threads) = 0;

 protected:
  ~Probe() = default;
};

/// Null in any other program.
inline constinit thread_local Probe* probe = nullptr;

template <class Fact>
void tell_probe(void (Probe::*event)(Fact), std::type_identity_t<Fact> fact) {
  if (probe != nullptr) (probe->*event)(fact);
}

}  // namespace pmns::detail
