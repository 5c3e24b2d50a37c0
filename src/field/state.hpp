#pragma once
#include <memory>
#include <pmns/field.hpp>

#include "backend/backend.hpp"

namespace pmns::detail {

/// The words of an element for a back end. They are the element's own, unless it is a loose sum.
class Settled {
 public:
  Settled(const Backend& backend, const Word* words, Word weight);
  Settled(Settled&&) = default;
  Settled& operator=(Settled&&) = default;
  ~Settled() = default;

  [[nodiscard]] const Word* data() const { return words_; }

 private:
  const Word* words_;
  Buffer copy_;
};

/// What the copies of a Field share. It is also the only code that sees inside an Element.
struct FieldState {
  FieldState(std::unique_ptr<const Backend> arithmetic, const FieldOptions& options);

  /// Throws unless a is an operand of this field.
  void check(const Element& a) const {
    if (!owns(a)) refuse(a);
  }

  /// Checks a. For a loose sum it allocates.
  [[nodiscard]] Settled read(const Element& a) const {
    check(a);
    return {*backend, words(a), a.weight_};
  }

  /// The ring operations, which check their arguments, and allocate only for an empty r.
  void mul(Element& r, const Element& a, const Element& b, Threads sharing) const {
    check(a);
    check(b);
    if ((a.weight_ | b.weight_) != 0) return mul_loose(r, a, &b, sharing);
    write(r, [&](Word* out) { backend->mul(out, words(a), words(b), sharing); });
  }
  void sqr(Element& r, const Element& a) const {
    check(a);
    if (a.weight_ != 0) return mul_loose(r, a, nullptr, Threads::all);
    write(r, [&](Word* out) { backend->sqr(out, words(a), Threads::all); });
  }
  template <bool Subtract>
  void add(Element& r, const Element& a, const Element& b) const;
  void neg(Element& r, const Element& a) const;
  void reduce(Element& r, const Element& a) const;

  /// As `read`, into a back end's element, which may be that of a. a has been checked.
  void copy_settled(Word* r, const Element& a) const;

  /// Throws unless r is of this field or empty.
  void check_destination(const Element& r) const {
    if (r.field_ != id && !r.lines_.empty()) refuse(r);
  }

  /// Calls fill(words of r), which returns their magnitude, or nothing if that is 1. It may throw
  /// only before it writes: r then keeps its value, or is zero if it was empty. An interruption may
  /// come later, and leaves no meaningful value.
  template <class Fill>
  void write(Element& r, Fill fill) const {
    Word* out = destination(r);
    if constexpr (std::is_void_v<decltype(fill(out))>) {
      fill(out);
      label(r, 1, 0, 0);
    } else {
      label(r, fill(out), 0, 0);
    }
  }

  /// The same for a new element, whose words start as zero.
  template <class Fill>
  [[nodiscard]] Element make(Fill fill) const {
    Element r;
    write(r, fill);
    return r;
  }

  std::uint64_t id;
  std::unique_ptr<const Backend> backend;
  int threads;
  Scheduler scheduler;
  bool automatic;  ///< No method was named, so a batch may take another arithmetic.

 private:
  [[nodiscard]] bool owns(const Element& a) const { return a.field_ == id && !a.lines_.empty(); }
  static const Word* words(const Element& a) {
    return reinterpret_cast<const Word*>(a.lines_.data());
  }
  static void label(Element& r, int magnitude, int reductions, Word weight) {
    r.magnitude_ = magnitude;
    r.reductions_ = reductions;
    r.weight_ = weight;
    r.multiplied_ = {};
  }
  Word* destination(Element& r) const {
    if (!owns(r)) adopt(r);
    return reinterpret_cast<Word*>(r.lines_.data());
  }
  /// A null b squares.
  void mul_loose(Element& r, const Element& a, const Element* b, Threads sharing) const;
  template <bool Subtract>
  void add_into_empty(Element& r, const Element& a, const Element& b) const;
  void add_and_maybe_settle(Element& r, const Element& a, const Element& b, bool subtract,
                            int magnitude) const;
  void adopt(Element& r) const;
  [[noreturn]] static void refuse(const Element& a);
};

struct Access {
  static const FieldState& state(const Field& field) { return *field.state_; }
  static Field make(std::shared_ptr<const FieldState> state) {
    return {Field::Made{}, std::move(state)};
  }
};

/// Returns the count if it is from 1 to kMaxThreads, and throws otherwise.
int checked_threads(int threads);

}  // namespace pmns::detail
