#include "bench/case.hpp"

#include "parameters/registry.hpp"

namespace pmns::bench {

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
  if (workload.exponent_bits > 0) path += fmt::format("/exponent:{}", workload.exponent_bits);
  if (workload.batch_varies) path += fmt::format("/batch:{}", workload.batch);
  if (piece != Piece::whole) path += piece == Piece::share ? "/share" : "/exchange";
  return fmt::format("{}/{}/{}/threads:{}", to_string(op), subject.bits(), path, threads);
}

int Case::items() const {
  if (is_counted(op) && workload.batch > 0) return workload.batch;
  switch (op) {
    case Op::mul_batch:
      // Long enough to hide the start of a parallel region, and short enough to stay in L2.
      return threads * std::clamp((1 << 19) / subject.bits(), 32, 2048);
    case Op::pow_batch:
      return threads * 2;
    case Op::powm_batch:
    case Op::rsa_batch:
      return threads * 32;
    case Op::fixed_batch:
      return threads * 256;
    case Op::dot:
    case Op::matrix:
    case Op::shamir:
      return 64;
    case Op::multi_pow:
    case Op::inverse_batch:
      return 1000;
    case Op::sqr_repeated:
      return 4096;
    case Op::next_prime:
      // One search may be ten times as long as another.
      return std::clamp((1 << 14) / subject.bits(), 1, 32);
    case Op::inverse:
    case Op::inverse_vartime:
    case Op::jacobi:
    case Op::jacobi_vartime:
      // Too many values for the CPU to learn the branches of.
      return std::clamp((1 << 14) / subject.bits(), 1, 64);
    default:
      return 1;
  }
}

int Case::exponent_bits() const {
  if (workload.exponent_bits > 0) return workload.exponent_bits;
  return op == Op::multi_pow ? 256 : subject.bits();
}

std::string Case::task() const {
  std::string text(to_string(op));
  if (workload.batch > 0) text += fmt::format(" of {}", workload.batch);
  if (workload.exponent_bits > 0 || op == Op::multi_pow) {
    text += fmt::format(", {}-bit exponent", exponent_bits());
  }
  return text;
}

Case on_one_thread(Case spec) {
  spec.threads = 1;
  spec.scheduler = Scheduler::pthread;
  spec.always_partition = false;
  return spec;
}

std::vector<std::string> method_names(Family family) {
  std::vector<std::string> names;
  for (const detail::MethodSpec* spec : detail::all_methods()) {
    if (family == (spec->kind == detail::Kind::pmns ? Family::pmns : Family::integer)) {
      names.emplace_back(spec->name);
    }
  }
  return names;
}

std::vector<std::string> method_names() {
  std::vector<std::string> names = {kAuto};
  for (const std::string& name : method_names(Family::pmns)) names.push_back(name);
  names.emplace_back(kField);
  for (const std::string& name : method_names(Family::integer)) names.push_back(name);
  names.emplace_back(kFunction);
  return names;
}

Family family_of(std::string_view method) {
  if (method == kAuto) return Family::pmns;
  if (method == kField || method == kFunction) return Family::integer;
  for (const detail::MethodSpec* spec : detail::all_methods()) {
    if (spec->name != method) continue;
    return spec->kind == detail::Kind::pmns ? Family::pmns : Family::integer;
  }
  return Family::baseline;
}

std::string_view to_string(Family family) {
  return family == Family::pmns ? "PMNS" : family == Family::integer ? "integer" : "baseline";
}

std::string method_obstacle(const Case& spec) {
  const std::string_view op = to_string(spec.op);
  if (is_function(spec.op) != (spec.method == kFunction)) {
    return fmt::format("{} {}", op,
                       is_function(spec.op) ? "chooses its own arithmetic" : "needs a method");
  }
  if (const auto& given = spec.subject.parameters; given && is_pmns(spec.method)) {
    const std::string_view method = pmns::to_string(given->method());
    return spec.method == method ? "" : fmt::format("the file is for {}", method);
  }
  if (is_pmns(spec.method)) return spec.subject.pmns_obstacle;
  if (is_rsa(spec.op) && spec.method != kField) return "RsaKey takes what Field(n) picks";
  return "";
}

std::string describe_splits(const std::string& splits) { return splits.empty() ? "none" : splits; }

}  // namespace pmns::bench
