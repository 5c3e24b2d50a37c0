// The C that `pmns emit` writes. `$` stands for the prefix, and @name@ for what emit.cpp fills in.
#pragma once
#include <string_view>

namespace pmns::cli {

extern const std::string_view kFileTemplate;

/// The division by 2^64: for any system, and by "High words" of docs/bounds.md.
extern const std::string_view kDivisionTemplate;
extern const std::string_view kScaledDivisionTemplate;

/// The product modulo E: for X^n - lambda, and for any other E.
extern const std::string_view kBinomialTemplate;
extern const std::string_view kFoldedTemplate;

/// mul and sqr: from the portable code alone, and with the AVX2 form of src/red64/halves.hpp.
extern const std::string_view kPortableTemplate;
extern const std::string_view kHalvesTemplate;

}  // namespace pmns::cli
