#pragma once
#include <gmpxx.h>

#include <string>
#include <string_view>
#include <vector>

#include "cli/input/label.hpp"
#include "cli/input/unread.hpp"

namespace pmns::cli {

/// One number in a text file.
struct Entry {
  mpz_class value;
  Label label;
  int line;
};

/// A line that gave no number, and is an error unless the modulus is clear without it.
struct Unread {
  Doubt doubt = Doubt::none;
  std::string text{};
  int line = 0;

  [[noreturn]] void refuse() const;
};

struct Entries {
  std::vector<Entry> numbers{};
  Unread worst{};
};

/// Every number in the text, with those that are spread over groups or lines put together. A
/// damaged number, or one that could be read two ways, is an Error.
Entries find_entries(std::string_view text);

}  // namespace pmns::cli
