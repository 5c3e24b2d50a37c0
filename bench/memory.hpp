// How much memory a piece of work takes.
#pragma once
#include <functional>
#include <memory>
#include <optional>

namespace pmns::bench {

/// The bytes of the heap that each result of `make` holds, beside what they all share.
double kept_bytes(const std::function<std::shared_ptr<void>()>& make);

/// How far `work` raises this process's resident memory at its peak, in bytes. It counts whole
/// pages. Nothing if the kernel will not tell.
std::optional<double> peak_bytes(const std::function<void()>& work);

}  // namespace pmns::bench
