#pragma once
#include <cstdint>
#if defined(__x86_64__)
#include <xmmintrin.h>
#elif !defined(__aarch64__)
#include <cfenv>
#endif

namespace pmns::detail {

/// While it lives, this thread rounds to nearest and no floating-point exception traps. A thread
/// that is in that state already pays only for reading it.
class DefaultRounding {
 public:
  DefaultRounding(const DefaultRounding&) = delete;
  DefaultRounding& operator=(const DefaultRounding&) = delete;

#if defined(__x86_64__)
  // The x87 unit has its own masks, and serves `long double` and parts of the C library.
  DefaultRounding() : sse_(_mm_getcsr()) {
    asm volatile("fnstcw %0" : "=m"(x87_));
    if (sse_differs()) _mm_setcsr(kSseDefault);
    if (x87_ != kX87Default) set_x87(kX87Default);
  }
  ~DefaultRounding() {
    if (x87_ != kX87Default) set_x87(x87_);
    if (sse_differs()) _mm_setcsr(sse_);
  }

 private:
  static constexpr unsigned kSseDefault = 0x1f80;
  static constexpr unsigned kSseFlags = 0x3f;
  static constexpr std::uint16_t kX87Default = 0x37f;

  [[nodiscard]] bool sse_differs() const { return (sse_ & ~kSseFlags) != kSseDefault; }
  // Unmasking an x87 exception whose flag is set would trap at the caller's next instruction.
  static void set_x87(std::uint16_t control) {
    asm volatile("fnclex; fldcw %0" : : "m"(control) : "memory");
  }

  unsigned sse_;
  std::uint16_t x87_ = kX87Default;
#elif defined(__aarch64__)
  DefaultRounding() {
    asm volatile("mrs %0, fpcr" : "=r"(fpcr_));
    if (fpcr_ != 0) set_fpcr(0);
  }
  ~DefaultRounding() {
    if (fpcr_ != 0) set_fpcr(fpcr_);
  }

 private:
  static void set_fpcr(std::uint64_t control) {
    asm volatile("msr fpcr, %0" : : "r"(control) : "memory");
  }

  std::uint64_t fpcr_ = 0;
#else
  DefaultRounding() {
    std::feholdexcept(&saved_);
    std::fesetround(FE_TONEAREST);
  }
  ~DefaultRounding() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
#endif
};

}  // namespace pmns::detail
