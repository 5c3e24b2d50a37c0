// Brings a report of an earlier release to the present form.
#pragma once
#include "bench/case.hpp"
#include "support/integers.hpp"
#include "support/json.hpp"

namespace pmns::bench {

/// The first release's results have no `task`. `report` has a list of results.
inline void migrate_report(detail::Json& report) try {
  using detail::Json;
  Json& results = report.at("results");
  if (results.empty() || results[0].contains("task") || results[0].contains("contestant")) return;
  const auto any = [&](auto matches) {
    return std::any_of(results.begin(), results.end(), matches);
  };
  const bool won = any([](const Json& row) { return row.contains("winner"); });
  const char* study = results[0].contains("paper_table") ? "paper_tables"
                      : won                              ? "roadmap"
                                                         : "sweep";
  // It did not say whether --batch was given. It was if any size is not the default.
  const bool given = any([](const Json& row) {
    const Case plain{.op = parse_ops(row.at("op").get<std::string>()).front(),
                     .subject = {.modulus = detail::power_of_two(
                                     std::clamp(row.value("bits", 1), 1, kMaxFieldBits) - 1)},
                     .threads = std::clamp(row.value("threads", 1), 1, kMaxThreads)};
    return row.contains("batch") && row["batch"] != plain.items();
  });
  for (Json& row : results) {
    row["study"] = study;
    row["task"] = row["op"].get<std::string>() +
                  (given && row.contains("batch") ? " of " + row["batch"].dump() : "");
    row["fell_back"] = 0;
    row["arithmetic"] = row["resolved_method"];
    if (!row.value("projected", false)) continue;
    // It saved only the terms. As now, the interval runs from an exchange that stays as it is on
    // two cores to one that grows with each further core.
    const double cores = row["threads"], ns = row["ns"], exchange = row["exchange_ns"];
    const double share = ns - exchange * std::log2(cores);
    const double low = row["ns_low"] = share + exchange;
    const double high = row["ns_high"] = share + exchange * (cores - 1);
    if (row["speedup"].is_null()) continue;
    row["speedup_low"] = row["speedup"].get<double>() * ns / high;
    row["speedup_high"] = row["speedup"].get<double>() * ns / low;
  }
} catch (const detail::Json::exception& error) {
  detail::refuse("a result lacks 'task', and is not as the first release wrote it: {}",
                 error.what());
}

}  // namespace pmns::bench
