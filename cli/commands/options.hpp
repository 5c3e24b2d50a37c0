// What the definitions of the commands' options share.
#pragma once
#include <CLI/CLI.hpp>

#include "support/text.hpp"

namespace pmns::cli {

/// CLI11 alone would read 010 as octal, and wrap a negative or huge value into an unsigned one.
template <class T>
CLI::Validator whole_number(T least = std::numeric_limits<T>::min(),
                            T most = std::numeric_limits<T>::max()) {
  const auto check = [=](std::string& text) -> std::string {
    const auto value = detail::parse_integer(text);
    if (!value) return detail::excerpt(text) + " is not a whole number";
    if (*value < least || *value > most) {
      return fmt::format("{} is not between {} and {}", detail::excerpt(text), least, most);
    }
    text = value->get_str();
    return "";
  };
  return {check, ""};
}

/// An option whose value the help calls `type`.
template <class T>
CLI::Option* add(CLI::App& command, const std::string& name, const std::string& type, T& value,
                 const std::string& help) {
  return command.add_option(name, value, help)->type_name(type);
}

/// Adds the `bench` and `choose` subcommands.
void add_bench_commands(CLI::App& app);

}  // namespace pmns::cli
