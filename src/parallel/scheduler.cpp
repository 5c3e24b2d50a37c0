// The schedulers' names.
#include <array>
#include <pmns/field.hpp>

#include "support/text.hpp"

namespace pmns {
namespace {

constexpr std::array<std::string_view, 2> kNames = {"pthread", "openmp"};

}  // namespace

std::string_view to_string(Scheduler scheduler) {
  return kNames.at(static_cast<std::size_t>(scheduler));
}

Scheduler parse_scheduler(std::string_view name) {
  return static_cast<Scheduler>(detail::find_name("scheduler", name, kNames));
}

}  // namespace pmns
