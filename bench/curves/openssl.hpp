// OpenSSL's numbers and handles, for the races of the curves.
#pragma once
#include <gmpxx.h>
#include <openssl/bn.h>

#include <memory>
#include <pmns/error.hpp>

namespace pmns::bench::openssl {

template <class T>
std::shared_ptr<T> owned(T* pointer, void (*release)(T*)) {
  if (pointer == nullptr) throw Error("OpenSSL cannot set up a contestant");
  return {pointer, release};
}

inline std::shared_ptr<BIGNUM> number(const mpz_class& x) {
  BIGNUM* result = nullptr;
  BN_hex2bn(&result, x.get_str(16).c_str());
  return owned(result, BN_free);
}

inline mpz_class integer(const BIGNUM* x) {
  char* const text = BN_bn2hex(x);
  if (text == nullptr) throw Error("OpenSSL is out of memory");
  mpz_class value(text, 16);
  OPENSSL_free(text);
  return value;
}

}  // namespace pmns::bench::openssl
