// A prime field for the formulas: its kernels, and how integers become its records.
#pragma once
#include <memory>
#include <pmns/curves.hpp>
#include <span>
#include <string>

#include "curves/kernels.hpp"
#include "simd/features.hpp"
#include "support/limbs.hpp"

namespace pmns::detail::curves {

/// The most words in the record of one element.
inline constexpr int kMaxRecordWords = 16;

class Coding {
 public:
  Coding(const Coding&) = delete;
  Coding& operator=(const Coding&) = delete;
  virtual ~Coding() = default;

  /// x is below the modulus, and has limbs() limbs. With one lane, both take constant time.
  virtual void encode(Word* record, std::span<const mp_limb_t> x) const = 0;
  virtual void decode(std::span<mp_limb_t> x, const Word* record) const = 0;

  void encode_integer(Word* record, const mpz_class& x) const;
  [[nodiscard]] mpz_class decode_integer(const Word* record) const;

  /// Both are for one lane, and take constant time. r may be an operand. Zero inverts to zero.
  void mul(Word* r, const Word* a, const Word* b) const { kernels_.mul(context_, r, a, b); }
  void invert(Word* r, const Word* a) const;

  [[nodiscard]] const mpz_class& modulus() const { return modulus_; }
  [[nodiscard]] std::size_t limbs() const { return mpz_size(modulus_.get_mpz_t()); }
  [[nodiscard]] const Kernels& kernels() const { return kernels_; }
  /// It has no constants yet.
  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] int record_words() const { return record_words_; }
  [[nodiscard]] const std::string& name() const { return name_; }

 protected:
  Coding(mpz_class modulus, const Kernels& kernels, const Context& context, int record_words,
         std::string name);

 private:
  mpz_class modulus_;
  const Kernels& kernels_;
  Context context_;
  int record_words_;
  std::string name_;
};

using SharedCoding = std::shared_ptr<const Coding>;

/// An Error says what is wrong with a system that the formulas cannot use.
SharedCoding pmns_coding(const Parameters& parameters, const Features& features);

/// For any odd prime of at most kMaxCurveBits.
SharedCoding montgomery_coding(const mpz_class& modulus);

/// Both are null if the modulus is too large. Without IFMA, the first emulates it, for tests.
SharedCoding ifma_coding(const mpz_class& modulus, CurveForm form, const Features& features);
SharedCoding double_coding(const mpz_class& modulus, CurveForm form, const Features& features);

/// x modulo the modulus, in as many limbs as that has, in constant time.
Limbs reduced(std::span<const mp_limb_t> x, const mpz_class& modulus);

}  // namespace pmns::detail::curves
