#pragma once
#include <pmns/field.hpp>

#include "backend/backend.hpp"

namespace pmns::detail {

/// The words of an element for a back end. They are the element's own, unless it is a loose sum.
struct Operand {
  [[nodiscard]] const Word* data() const { return words != nullptr ? words : copy.data(); }

  const Word* words;
  Buffer copy{};
};

/// What the copies of a Field share. It is also the only code that sees inside an Element.
struct FieldState {
  /// The field of any back end of one lane. A PMNS comes with its parameters.
  static Field make_field(std::shared_ptr<const Backend> backend, const FieldOptions& options,
                          const std::optional<Parameters>& parameters = {});
  static const FieldState& of(const Field& field) { return *field.state_; }

  /// Throws unless a is an operand of this field.
  void check(const Element& a) const {
    if (!owns(a)) refuse_element(a);
  }
  /// Throws unless r is of this field or empty.
  void check_destination(const Element& r) const {
    if (r.field_ != id && !r.lines_.empty()) refuse_element(r);
  }

  /// Checks a. For a loose sum it allocates.
  [[nodiscard]] Operand read(const Element& a) const;
  /// The same for each, with the index in an Error.
  [[nodiscard]] std::vector<Operand> read(std::span<const Element> a) const;
  /// The same for the base of a power, which is inverted for a negative exponent.
  [[nodiscard]] Operand base_for(const Element& a, const mpz_class& exponent) const;

  /// Calls fill(words of r), which leaves that magnitude. It may throw only before it writes: r
  /// then keeps its value, or is zero if it was empty. An interruption may come later, and leaves
  /// no meaningful value.
  template <class Fill>
  void write(Element& r, const Fill& fill, Word magnitude = 1) const {
    fill(destination(r));
    r.magnitude_ = magnitude;
  }
  void store(Element& r, const Word* words, Word magnitude = 1) const {
    write(
        r, [&](Word* out) { backend->copy(out, words); }, magnitude);
  }
  [[nodiscard]] Element element(const Word* words, Word magnitude = 1) const {
    Element r;
    store(r, words, magnitude);
    return r;
  }

  /// The ring operations, which check their arguments, and allocate only for an empty r. A null b
  /// squares.
  void mul(Element& r, const Element& a, const Element* b) const {
    if (!is_ready(a) || (b != nullptr && !is_ready(*b))) return mul_loose(r, a, b);
    write(r, [&](Word* out) {
      b != nullptr ? backend->mul(out, words(a), words(*b)) : backend->sqr(out, words(a));
    });
  }
  /// The same for two neighbours in each list, which are checked, on a back end that pairs.
  void mul_pair(Element* r, const Element* a, const Element* b) const;
  template <bool Subtract>
  void add(Element& r, const Element& a, const Element& b) const;
  void neg(Element& r, const Element& a) const;
  void reduce(Element& r, const Element& a) const;
  void mul_int(Element& r, const Element& a, std::int64_t k) const;
  void select(Element& r, Mask first, const Element& a, const Element& b) const;
  void swap(Mask mask, Element& a, Element& b) const;

  /// The sum of `count` products, where term(i) gives pointers to the two factors of each.
  template <class Term>
  void dot(Element& r, std::size_t count, const Term& term) const {
    ProductSum sum(*this, r);
    check_items(count, [&](std::size_t i) {
      const auto [a, b] = term(i);
      sum.add(*a, *b);
    });
    sum.finish();
  }

  std::uint64_t id;
  std::shared_ptr<const Backend> backend;
  Wiped<mpz_class> modulus;
  std::optional<Parameters> parameters;
  Threads threads;
  bool automatic;  ///< No method was named, so a batch may take another arithmetic.
  mutable std::atomic<int> primality{0};  ///< 1 or -1, once `sqrt` has asked

 private:
  /// Only `finish` writes the destination.
  class ProductSum {
   public:
    ProductSum(const FieldState& state, Element& r);

    void add(const Element& a, const Element& b) {
      const Word weight = Word{a.magnitude()} * b.magnitude();
      if (!state_.is_ready(a) || !state_.is_ready(b) || weight_ + weight > max_weight_)
        return add_slowly(a, b, weight);
      push(words(a), words(b), weight);
    }
    void finish();

   private:
    static constexpr std::size_t kWaiting = 56;

    void push(const Word* a, const Word* b, Word weight) {
      a_[waiting_] = a;
      b_[waiting_] = b;
      weight_ += weight;
      if (++waiting_ == kWaiting) multiply_waiting();
    }
    void add_slowly(const Element& a, const Element& b, Word weight);
    void multiply_waiting();
    void close_group();
    template <class Make>
    void add_to_total(const Make& make);

    const FieldState& state_;
    Element& r_;
    Word max_weight_;
    const Word* a_[kWaiting];  ///< The terms that wait for the back end
    const Word* b_[kWaiting];
    std::size_t waiting_ = 0;
    Buffer group_;     ///< The products that will share a reduction,
    Word weight_ = 0;  ///< and their weight, with that of the terms that wait
    Element total_, part_;
  };

  [[nodiscard]] bool owns(const Element& a) const { return a.field_ == id && !a.lines_.empty(); }
  static bool is_loose(const Element& a) { return a.magnitude_ > a.room_; }
  [[nodiscard]] bool is_ready(const Element& a) const { return owns(a) && !is_loose(a); }
  static const Word* words(const Element& a) {
    return reinterpret_cast<const Word*>(a.lines_.data());
  }
  Word* destination(Element& r) const {
    if (!owns(r)) adopt(r);
    return reinterpret_cast<Word*>(r.lines_.data());
  }
  void mul_loose(Element& r, const Element& a, const Element* b) const;
  void add_and_reduce(Element& r, const Element& a, const Element& b, bool subtract) const;
  void adopt(Element& r) const;
  [[noreturn]] static void refuse_element(const Element& a);
};

/// With the settings of the benchmark and the tests.
Field tuned_field(const Parameters& parameters, const FieldOptions& options, const Tuning& tuning);
Field tuned_field(const mpz_class& modulus, const FieldOptions& options, const Tuning& tuning);

inline const Backend& backend_of(const Field& field) { return *FieldState::of(field).backend; }

}  // namespace pmns::detail
