#include "support/format.hpp"

namespace pmns::detail {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

}  // namespace pmns::detail
