// OpenSSL's numbers and handles.
#pragma once
#include <gmpxx.h>
#include <openssl/bn.h>

#include <memory>
#include <pmns/error.hpp>
#include <vector>

namespace pmns::bench {

template <auto kFree>
struct Freer {
  void operator()(auto* pointer) const { kFree(pointer); }
};

using Bignum = std::unique_ptr<BIGNUM, Freer<BN_free>>;

inline BN_CTX* scratch() {
  thread_local const std::unique_ptr<BN_CTX, Freer<BN_CTX_free>> context(BN_CTX_new());
  return context.get();
}

struct Bignums {
  static Bignum from_integer(const mpz_class& x) {
    BIGNUM* number = nullptr;
    if (BN_hex2bn(&number, x.get_str(16).c_str()) == 0) throw Error("OpenSSL is out of memory");
    return Bignum(number);
  }

  static mpz_class to_integer(const Bignum& a) { return to_integer(a.get()); }
  static mpz_class to_integer(const BIGNUM* a) {
    std::vector<unsigned char> bytes(static_cast<std::size_t>(BN_num_bytes(a)));
    BN_bn2bin(a, bytes.data());
    mpz_class x;
    mpz_import(x.get_mpz_t(), bytes.size(), 1, 1, 0, 0, bytes.data());
    return x;
  }
};

}  // namespace pmns::bench
