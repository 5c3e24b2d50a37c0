// JSON that a user may have edited. Every Error names the key at fault.
#pragma once
#include <nlohmann/json.hpp>
#include <set>

#include "support/text.hpp"

namespace pmns::detail {

using Json = nlohmann::json;

/// The parser has rounded an integer that does not fit 64 bits, and it knows no hex.
[[noreturn]] inline void ask_for_quotes(std::string_view key) {
  refuse(R"({} holds a large or hex number, which must be in quotes, as in "0x1f")", excerpt(key));
}

/// Takes what decode_text gives. The library would keep the last of two equal keys, and copy nested
/// values by recursion. Its time grows as the square of the objects in a list.
inline Json parse_json(std::string_view text) {
  using Event = Json::parse_event_t;
  constexpr int kDeepest = 16, kMostObjects = 10000, kMostValues = 2000000;
  constexpr std::size_t kLongestText = 1 << 16;
  std::vector<std::set<std::string>> keys;
  std::string key = "the file";
  int objects = -4, values = 0;  // A report has four besides its results.
  const auto check = [&](int depth, Event event, const Json& value) {
    if (depth > kDeepest) refuse("it is nested more than {} deep", kDeepest);
    if (event == Event::object_start) keys.emplace_back();
    if (event == Event::object_end) keys.pop_back();
    if ((event == Event::object_start && ++objects > kMostObjects) || ++values > kMostValues) {
      refuse("it is too large: the limits are {} records and {} values", kMostObjects, kMostValues);
    }
    if (value.is_string() && value.get_ref<const std::string&>().size() > kLongestText) {
      refuse("{} is too large: a text may have {} bytes", excerpt(key), kLongestText);
    }
    if (event != Event::key) return true;
    key = value;
    if (!keys.back().insert(key).second) refuse("{} appears twice", excerpt(key));
    return true;
  };
  try {
    return Json::parse(text, check);
  } catch (const Json::out_of_range&) {
    ask_for_quotes(key);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) refuse("it is not valid JSON: it is empty or truncated");
    // The byte counts from 1, and JSON takes the 0 of 0x for a whole number.
    if (error.byte >= 2 && lower_case(text.substr(error.byte - 2, 2)) == "0x") ask_for_quotes(key);
    refuse("it is not valid JSON: syntax error at byte {}", error.byte);
  }
}

/// The members of an object. A null is as good as absent.
class Record {
 public:
  explicit Record(const Json& json) : json_(json) {
    if (!json.is_object()) refuse("it must be an object");
  }

  [[nodiscard]] bool has(const std::string& key) const {
    return json_.contains(key) && !json_.at(key).is_null();
  }

  [[nodiscard]] const Json& at(const std::string& key) const {
    if (!has(key)) refuse("'{}' is missing", key);
    return json_.at(key);
  }

  [[nodiscard]] std::string text(const std::string& key) const {
    if (!at(key).is_string()) refuse("'{}' must be text", key);
    return at(key).get<std::string>();
  }

  [[nodiscard]] bool flag(const std::string& key) const {
    if (has(key) && !at(key).is_boolean()) refuse("'{}' must be true or false", key);
    return has(key) && at(key).get<bool>();
  }

 private:
  const Json& json_;
};

}  // namespace pmns::detail
