// Every method. The program, the C interface, the benchmark and the soak take theirs from here.
#pragma once
#include <span>

#include "backend/integer_method.hpp"
#include "planes/method.hpp"

namespace pmns::detail {

std::span<const MethodSpec* const> all_methods();
std::span<const PmnsMethod* const> pmns_methods();
std::span<const IntegerMethod* const> integer_methods();

/// Method::automatic is an Error, and so is a method of another kind.
const MethodSpec& spec_of(Method method);
const PmnsMethod& pmns_method(Method method);
const IntegerMethod& integer_method(Method method);

/// Both throw an Error that names the methods which would do.
void check_reach(const PmnsMethod& method, int bits);
void check_suits(const PmnsMethod& method, const Polynomial& external);

}  // namespace pmns::detail
