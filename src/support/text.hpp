// Names that users type, and their text in messages.
#pragma once
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace pmns::detail {

/// A user's text for an error message: in quotes, cut short, with control characters replaced.
std::string excerpt(std::string_view text);

std::string lower_case(std::string_view text);

/// The place of `name` among `names`, in any letter case. Any other is an Error that lists them.
std::size_t find_name(std::string_view kind, std::string_view name,
                      std::span<const std::string_view> names);

}  // namespace pmns::detail
