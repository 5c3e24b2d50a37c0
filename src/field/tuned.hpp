// A Field as the benchmark and the tests see it. Not part of the installed interface.
#pragma once
#include <pmns/field.hpp>
#include <string>

#include "backend/tuning.hpp"

namespace pmns::detail {

Field tuned_field(const Parameters& parameters, const FieldOptions& options, const Tuning& tuning);
Field tuned_field(const mpz_class& modulus, const FieldOptions& options, const Tuning& tuning);

/// How many threads share one multiplication.
int threads_per_multiplication(const Field& field);

/// The split plan that a field uses, in the notation of Tuning::splits.
std::string splits_in_use(const Field& field);

}  // namespace pmns::detail
