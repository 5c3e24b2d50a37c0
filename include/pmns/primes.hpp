#pragma once
#include <gmpxx.h>
#include <pmns/export.h>

#include <string>
#include <string_view>
#include <vector>

namespace pmns {

/// A standard prime such as "modp8192" or "ffdhe2048", in any letter case. An unknown name is an
/// Error that suggests the nearest one.
PMNS_API mpz_class named_prime(std::string_view name);

PMNS_API std::vector<std::string> prime_names();

}  // namespace pmns
