#pragma once
#if defined(__x86_64__)
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace pmns::detail {

/// While it lives, this thread rounds to nearest and no floating-point exception traps.
class DefaultRounding {
 public:
#if defined(__x86_64__)
  DefaultRounding() : saved_(_mm_getcsr()) {
    if (differs()) _mm_setcsr(kDefault);
  }
  ~DefaultRounding() {
    if (differs()) _mm_setcsr(saved_);
  }
#else
  DefaultRounding() {
    std::feholdexcept(&saved_);
    std::fesetround(FE_TONEAREST);
  }
  ~DefaultRounding() { std::fesetenv(&saved_); }
#endif
  DefaultRounding(const DefaultRounding&) = delete;
  DefaultRounding& operator=(const DefaultRounding&) = delete;

 private:
#if defined(__x86_64__)
  static constexpr unsigned kDefault = 0x1f80;
  static constexpr unsigned kStatusFlags = 0x3f;
  [[nodiscard]] bool differs() const { return (saved_ & ~kStatusFlags) != kDefault; }
  unsigned saved_;
#else
  std::fenv_t saved_{};
#endif
};

}  // namespace pmns::detail
