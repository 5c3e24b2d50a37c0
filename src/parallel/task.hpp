#pragma once

namespace pmns::detail {

/// Work that any number of threads can join, late or never: each takes pieces until none is left.
class Task {
 public:
  /// Runs on the calling thread. When it returns, every piece has been taken.
  virtual void lead() noexcept = 0;
  virtual void help() noexcept = 0;

 protected:
  ~Task() = default;
};

}  // namespace pmns::detail
