#include "parallel/beacon.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <ctime>

namespace pmns::detail {

bool Beacon::sleep(std::uint32_t seen, std::chrono::milliseconds limit) {
  const timespec timeout{limit.count() / 1000, limit.count() % 1000 * 1000000};
  ++sleepers_;
  const bool expired = value == seen &&
                       syscall(SYS_futex, &value, FUTEX_WAIT_PRIVATE, seen, &timeout) != 0 &&
                       errno == ETIMEDOUT;
  --sleepers_;
  return !expired;
}

bool Beacon::wake() {
  if (sleepers_ == 0) return false;
  syscall(SYS_futex, &value, FUTEX_WAKE_PRIVATE, INT_MAX);
  return true;
}

void Beacon::reset() {
  value = 0;
  sleepers_ = 0;
}

}  // namespace pmns::detail
