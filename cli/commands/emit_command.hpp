#pragma once
#include <string>

namespace pmns::cli {

struct EmitRequest {
  std::string parameter_file;
  std::string prefix = "field";
  std::string output;  ///< "-" is standard output.
};

void run_emit(const EmitRequest& request);

}  // namespace pmns::cli
