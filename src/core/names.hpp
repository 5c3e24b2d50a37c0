#pragma once
#include <string>
#include <string_view>

namespace pmns::detail {

/// A user's text for an error message: in quotes, cut short, with control characters replaced.
std::string excerpt(std::string_view text);

std::string lower_case(std::string_view text);

}  // namespace pmns::detail
