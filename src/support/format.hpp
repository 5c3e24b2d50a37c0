// fmt is used header-only, so that the library's users do not need it. Calling it through one
// function compiles it once, and not in every file.
#pragma once
#include <fmt/format.h>

#include <string>

namespace pmns::detail {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

template <class... Values>
std::string formatted(fmt::format_string<Values...> pattern, Values&&... values) {
  return format_arguments(pattern, fmt::make_format_args(values...));
}

}  // namespace pmns::detail
