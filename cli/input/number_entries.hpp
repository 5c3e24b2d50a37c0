#pragma once
#include <gmpxx.h>

#include <string>
#include <string_view>
#include <vector>

namespace pmns::cli {

/// One number in a text file.
struct Entry {
  mpz_class value;
  std::string label;  ///< What stood before it and a colon or an equals sign, in lower case
  int line;
};

/// Every number in the text, with those that are spread over groups or lines put together. Prose
/// is passed over. A damaged number, or one whose base is in doubt, is an Error.
std::vector<Entry> find_entries(std::string_view text);

}  // namespace pmns::cli
