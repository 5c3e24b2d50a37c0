#include "core/names.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <pmns/error.hpp>
#include <pmns/field.hpp>
#include <vector>

#include "core/format.hpp"
#include "core/method.hpp"

namespace pmns {

using detail::formatted;

namespace detail {

std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(
      shown, [](char c) { return static_cast<unsigned char>(c) < ' '; }, '?');
  return formatted("'{}{}'", shown, length < text.size() ? "..." : "");
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

}  // namespace detail
namespace {

template <class Value>
Value parse(std::string_view kind, std::string_view name, const std::vector<Value>& values) {
  std::vector<std::string_view> names;
  for (const Value value : values) {
    if (names.emplace_back(to_string(value)) == detail::lower_case(name)) return value;
  }
  throw Error(formatted("unknown {} {}; the valid ones are {}", kind, detail::excerpt(name),
                        fmt::join(names, ", ")));
}

}  // namespace

std::string_view to_string(Method method) {
  return method == Method::automatic ? "auto" : detail::spec_of(method).name;
}

std::string_view to_string(Scheduler scheduler) {
  return scheduler == Scheduler::openmp ? "openmp" : "pthread";
}

std::string_view to_string(Isa isa) {
  return isa == Isa::avx512 ? "avx512" : isa == Isa::avx2 ? "avx2" : "portable";
}

Method parse_method(std::string_view name) {
  std::vector methods{Method::automatic};
  for (const detail::MethodSpec* spec : detail::all_methods()) methods.push_back(spec->method);
  return parse("method", name, methods);
}

Scheduler parse_scheduler(std::string_view name) {
  return parse<Scheduler>("scheduler", name, {Scheduler::pthread, Scheduler::openmp});
}

Isa parse_isa(std::string_view name) {
  return parse<Isa>("instruction set", name, {Isa::portable, Isa::avx2, Isa::avx512});
}

}  // namespace pmns
