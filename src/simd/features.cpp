#include "simd/features.hpp"

#include <algorithm>
#include <cstdlib>

#include "support/text.hpp"

namespace pmns {
namespace {

constexpr std::array<std::string_view, 3> kIsaNames = {"portable", "avx2", "avx512"};

// Read once, as the library loads: later, another thread could be changing the environment. It is
// never destroyed, so that a static destructor may make a field.
const std::string& variable() {
  static const std::string* const value = [] {
    const char* text = std::getenv("PMNS_ISA");
    return new std::string(text != nullptr ? text : "");
  }();
  return *value;
}

[[maybe_unused]] const std::string& kReadAtLoad = variable();

}  // namespace

std::string_view to_string(Isa isa) { return kIsaNames.at(static_cast<std::size_t>(isa)); }

Isa parse_isa(std::string_view name) {
  return static_cast<Isa>(detail::find_name("instruction set", name, kIsaNames));
}

detail::Features detail::usable_features(Isa cap) {
  if (const std::string& name = variable(); !name.empty()) {
    try {
      cap = std::min(cap, parse_isa(name));
    } catch (const Error& error) {
      throw Error(std::string("PMNS_ISA: ") + error.what());
    }
  }
  Features features;
#if defined(__x86_64__)
  __builtin_cpu_init();
  features.avx2 =
      cap >= Isa::avx2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  features.avx512 = cap >= Isa::avx512 && features.avx2 && __builtin_cpu_supports("avx512f") &&
                    __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512bw");
  features.ifma =
      features.avx512 && __builtin_cpu_supports("avx512ifma") && __builtin_cpu_supports("bmi2");
  features.quick_scalar =
      features.avx512 && __builtin_cpu_is("amd") && __builtin_cpu_supports("avx512vp2intersect");
#elif defined(__aarch64__)
  features.neon = true;  // Every AArch64 has it, so no cap takes it away.
#endif
  return features;
}

}  // namespace pmns
