#include "bench/case.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <pmns/error.hpp>

#include "parameters/registry.hpp"

namespace pmns::bench {
namespace {

constexpr std::array<std::string_view, 9> kOpNames = {"mul",         "sqr",         "add",
                                                      "convert_in",  "convert_out", "pow",
                                                      "pow_vartime", "mul_batch",   "pow_batch"};

}  // namespace

std::string_view to_string(Op op) { return kOpNames.at(static_cast<std::size_t>(op)); }

std::vector<Op> parse_ops(std::string_view name) {
  if (name == "conversion" || name == "convert") return {Op::convert_in, Op::convert_out};
  if (name == "batch") return {Op::mul_batch, Op::pow_batch};
  const auto* found = std::find(kOpNames.begin(), kOpNames.end(), name);
  if (found == kOpNames.end()) {
    throw Error(fmt::format("unknown operation '{}'; the operations are {}", name, op_names()));
  }
  return {static_cast<Op>(found - kOpNames.begin())};
}

std::string op_names() { return fmt::format("{}, conversion, batch", fmt::join(kOpNames, ", ")); }

std::string Case::label() const {
  std::string text = method;
  if (scheduler != Scheduler::pthread) text += fmt::format(" {}", to_string(scheduler));
  if (isa) text += fmt::format(" {}", to_string(*isa));
  if (splits) text += " splits:" + describe_splits(*splits);
  if (always_partition) text += " forced";
  if (recipe.n) text += fmt::format(" n:{}", *recipe.n);
  if (recipe.least_n) text += " n:least";
  if (!recipe.external.empty()) text += " " + recipe.external;
  return text;
}

std::string Case::name() const {
  std::string path = label();
  std::replace(path.begin(), path.end(), ' ', '/');
  return fmt::format("{}/{}/{}/threads:{}", to_string(op), subject.bits(), path, threads);
}

int Case::chains() const {
  if (!is_batch(op)) return 1;
  if (batch > 0) return batch;
  // Long enough to hide the start of a parallel region, and short enough to stay in L2.
  const int products = std::clamp((1 << 19) / subject.bits(), 32, 2048);
  return threads * (op == Op::mul_batch ? products : 2);
}

Case on_one_thread(Case spec) {
  spec.threads = 1;
  spec.scheduler = Scheduler::pthread;
  spec.always_partition = false;
  return spec;
}

std::vector<std::string> method_names() {
  std::vector names{std::string(to_string(Method::automatic))};
  for (const auto* method : detail::pmns_methods()) names.emplace_back(method->spec.name);
  return names;
}

bool is_pmns(std::string_view method) {
  static const std::vector<std::string> names = method_names();
  return std::find(names.begin(), names.end(), method) != names.end();
}

std::string describe_splits(const std::string& splits) { return splits.empty() ? "none" : splits; }

}  // namespace pmns::bench
