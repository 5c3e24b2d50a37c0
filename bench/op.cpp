#include "bench/op.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace pmns::bench {
namespace {

constexpr auto kOpNames = std::to_array<std::string_view>({"mul",
                                                           "sqr",
                                                           "add",
                                                           "convert_in",
                                                           "convert_out",
                                                           "pow",
                                                           "pow_vartime",
                                                           "mul_batch",
                                                           "pow_batch",
                                                           "setup",
                                                           "inverse",
                                                           "inverse_vartime",
                                                           "powm",
                                                           "powm_sec",
                                                           "powm_batch",
                                                           "fixed_pow",
                                                           "fixed_pow_vartime",
                                                           "fixed_setup",
                                                           "multi_pow",
                                                           "sqr_repeated",
                                                           "inverse_batch",
                                                           "is_prime",
                                                           "next_prime",
                                                           "rsa",
                                                           "rsa_batch",
                                                           "jacobi",
                                                           "jacobi_vartime",
                                                           "fixed_batch",
                                                           "dot",
                                                           "ladder",
                                                           "matrix",
                                                           "shamir"});

}  // namespace

std::string OpSet::names() const {
  std::vector<std::string_view> names;
  for (const Op op : all_ops()) {
    if ((*this)(op)) names.push_back(to_string(op));
  }
  return fmt::format("{}{}{}", fmt::join(names.begin(), names.end() - 1, ", "),
                     names.size() > 1 ? " and " : "", names.back());
}

std::vector<Op> all_ops() {
  std::vector<Op> ops(kOpNames.size());
  for (std::size_t i = 0; i < ops.size(); ++i) ops[i] = static_cast<Op>(i);
  return ops;
}

std::string_view to_string(Op op) { return kOpNames.at(static_cast<std::size_t>(op)); }

std::vector<Op> parse_ops(std::string_view name) {
  if (name == "conversion" || name == "convert") return {Op::convert_in, Op::convert_out};
  if (name == "batch") return {Op::mul_batch, Op::pow_batch};
  const auto* found = std::find(kOpNames.begin(), kOpNames.end(), name);
  if (found == kOpNames.end()) {
    refuse("unknown operation '{}'; the operations are {}, conversion, batch", name,
           fmt::join(kOpNames, ", "));
  }
  return {static_cast<Op>(found - kOpNames.begin())};
}

}  // namespace pmns::bench
