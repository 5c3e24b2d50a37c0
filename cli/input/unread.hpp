// Text that is no number: whether passing over it could leave the wrong modulus.
#pragma once
#include <string_view>

#include "cli/input/label.hpp"

namespace pmns::cli {

/// From harmless to fatal. parse_number_file() says which moduli outweigh those in between.
enum class Doubt {
  none,
  prose,   ///< A sentence that may state the modulus, or bytes in some other encoding
  words,   ///< Words or a string, given to a name
  code,    ///< A call or a formula, given to a name that is not the modulus's
  number,  ///< Whatever looks like a number, or is assigned to the modulus
};

Doubt doubt_about(const Label& label, std::string_view value);

/// A long run of digits, or many digits among few other characters.
bool is_damaged_number(std::string_view text);

/// Whether it could be the damaged last line of a wrapped number.
bool could_end_number(std::string_view text);

/// A date, a time, a range or a version, which is not to be taken for a difference or a quotient.
bool is_date(std::string_view text);

}  // namespace pmns::cli
