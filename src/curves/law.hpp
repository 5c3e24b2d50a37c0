// The group law of one model over one field, on words. The algorithms on points are written once
// over this, and pay one indirect call for each operation on a point.
#pragma once

#include "algorithms/tables.hpp"
#include "curves/arithmetic.hpp"
#include "curves/model.hpp"

namespace pmns::detail::curves {

/// Room for a point, a base or an element, in a field of one lane or as a record.
struct alignas(64) Slot : std::array<Word, 4 * std::size_t{kMaxRecordWords}> {};

/// (X : Y : Z), with x = X/Z and y = Y/Z in every form.
struct Projective {
  mpz_class x;
  mpz_class y;
  mpz_class z;
};

/// kernels.hpp says what points, bases, chains and records are.
class Law {
 public:
  Law(Model model, Arithmetic arithmetic);
  Law(const Law&) = delete;
  Law& operator=(const Law&) = delete;
  ~Law() = default;

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Backend& backend() const { return *arithmetic_.backend; }
  [[nodiscard]] const std::string& name() const { return arithmetic_.name; }
  [[nodiscard]] std::size_t lanes() const { return index(kernels_.lanes); }

  /// The words of all lanes together.
  [[nodiscard]] std::size_t element_words() const { return index(context_.size) * lanes(); }
  [[nodiscard]] std::size_t point_words() const {
    return index(formulas_.point_elements) * element_words();
  }
  [[nodiscard]] std::size_t base_words() const {
    return index(formulas_.base_elements) * element_words();
  }
  /// The words from one record to the next.
  [[nodiscard]] std::size_t point_stride() const { return stride(formulas_.point_elements); }
  [[nodiscard]] std::size_t base_stride() const { return stride(formulas_.base_elements); }

  void negate_base(Word* base, LaneMask lanes) const {
    formulas_.negate_base(context_, base, lanes);
  }
  void negate(Word* point, LaneMask lanes) const { formulas_.negate(context_, point, lanes); }
  void add(Word* point, const Word* other) const { formulas_.add(context_, point, other); }
  void add_base(Word* point, const Word* base) const { formulas_.add_base(context_, point, base); }
  void twice(Word* point, int count) const { formulas_.twice(context_, point, count); }
  void chain_start(Word* chain, const Word* base) const {
    formulas_.chain_start(context_, chain, base);
  }
  void chain_twice(Word* chain, int count) const { formulas_.chain_twice(context_, chain, count); }
  void chain_add(Word* chain, const Word* base) const {
    formulas_.chain_add(context_, chain, base);
  }
  void chain_end(Word* chain) const { formulas_.chain_end(context_, chain); }
  void ladder_start(Word* state, const Word* base) const {
    kernels_.ladder.start(context_, state, base);
  }
  void ladder_step(Word* state) const { kernels_.ladder.step(context_, state); }
  void ladder_end(Word* point, const Word* state, const Word* base) const {
    kernels_.ladder.end(context_, point, state, base);
  }

  void gather_point(Word* point, const Word* const* records) const {
    kernels_.gather(context_, point, records, formulas_.point_elements);
  }
  void scatter_point(Word* const* records, const Word* point) const {
    kernels_.scatter(context_, records, point, formulas_.point_elements);
  }
  void scatter_base(Word* const* records, const Word* base) const {
    kernels_.scatter(context_, records, base, formulas_.base_elements);
  }
  void broadcast_base(Word* base, const Word* record) const {
    kernels_.broadcast(context_, base, record, formulas_.base_elements);
  }

  [[nodiscard]] const Slot& neutral_record() const { return neutral_; }
  void set_neutral(Word* point) const {
    kernels_.broadcast(context_, point, neutral_.data(), formulas_.point_elements);
  }

  /// Gives each lane one of the model's points, none of them infinity. Spare lanes repeat the last.
  void load_bases(Word* base, std::span<const Point> points) const;
  /// One of the elements from `words` on, as the back end takes it.
  [[nodiscard]] Buffer element(const Word* words, std::size_t place) const;
  /// Every lane gets the point.
  void encode_point(Word* words, const Projective& point) const;
  /// The point of each lane.
  [[nodiscard]] std::vector<Projective> decode_points(const Word* point) const;
  [[nodiscard]] Projective decode_point(const Word* point) const { return decode_points(point)[0]; }
  /// The model's affine point. Z may be 0 only for the Weierstrass form's infinity.
  [[nodiscard]] Point affine(const Projective& point) const;

  /// For one lane: the bases of public points. No Z may be 0.
  [[nodiscard]] Rows bases_of(std::span<const Slot> points) const;

 private:
  [[nodiscard]] std::size_t stride(int elements) const {
    return index(round_up(elements * arithmetic_.record_words, kernels_.lanes));
  }
  void encode(Word* words, std::size_t place, const mpz_class& value) const;

  Model model_;
  Arithmetic arithmetic_;
  const Kernels& kernels_;
  const Formulas& formulas_;
  Context context_;
  Buffer constants_;
  Slot neutral_{};
};

/// The most lanes of any field.
inline constexpr std::size_t kMaxLanes = 8;

}  // namespace pmns::detail::curves
