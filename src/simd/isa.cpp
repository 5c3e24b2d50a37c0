#include "simd/isa.hpp"

#include <algorithm>
#include <cstdlib>
#include <pmns/error.hpp>
#include <string>

namespace pmns::detail {
namespace {

Isa cpu_isa() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return Isa::portable;
  const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                    __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
  return wide ? Isa::avx512 : Isa::avx2;
#else
  return Isa::portable;
#endif
}

}  // namespace

Isa usable_isa(Isa cap) {
  const char* name = std::getenv("PMNS_ISA");
  if (name != nullptr && *name != '\0') {
    try {
      cap = std::min(cap, parse_isa(name));
    } catch (const Error& error) {
      throw Error(std::string("PMNS_ISA: ") + error.what());
    }
  }
  return std::min(cap, cpu_isa());
}

}  // namespace pmns::detail
