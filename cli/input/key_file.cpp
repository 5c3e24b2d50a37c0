#include "cli/input/key_file.hpp"

#include <fmt/format.h>
#include <openssl/bn.h>
#include <openssl/core_names.h>
#include <openssl/decoder.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <pmns/error.hpp>

#include "cli/input/number.hpp"

namespace pmns::cli {
namespace {

template <class T, auto release>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(release), release>>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;

constexpr std::string_view kBegin = "-----BEGIN ";
constexpr std::string_view kEnd = "-----END ";

[[noreturn]] void refuse_encrypted() {
  throw Error("the key is encrypted; decrypt it first with `openssl pkey -in KEY -out PLAIN`");
}

Owned<BIO, BIO_free> reader(std::string_view bytes) {
  return Owned<BIO, BIO_free>(BIO_new_mem_buf(bytes.data(), static_cast<int>(bytes.size())));
}

int note_passphrase_request(char* /*buffer*/, int /*size*/, int /*writing*/, void* asked) {
  *static_cast<bool*>(asked) = true;
  return -1;
}

/// `format` is "PEM" or "DER". Null if the bytes are no key, parameters or certificate.
Key decode(std::string_view bytes, const char* format) {
  EVP_PKEY* key = nullptr;
  bool encrypted = false;
  const Owned<OSSL_DECODER_CTX, OSSL_DECODER_CTX_free> decoder(
      OSSL_DECODER_CTX_new_for_pkey(&key, format, nullptr, nullptr, 0, nullptr, nullptr));
  OSSL_DECODER_CTX_set_pem_password_cb(decoder.get(), note_passphrase_request, &encrypted);
  if (OSSL_DECODER_from_bio(decoder.get(), reader(bytes).get()) != 1 && !encrypted) {
    const Owned<X509, X509_free> certificate(
        std::string_view(format) == "PEM"
            ? PEM_read_bio_X509(reader(bytes).get(), nullptr, note_passphrase_request, &encrypted)
            : d2i_X509_bio(reader(bytes).get(), nullptr));
    if (certificate) key = X509_get_pubkey(certificate.get());
  }
  ERR_clear_error();
  Key owned(key);
  if (encrypted) refuse_encrypted();
  return owned;
}

std::optional<mpz_class> component(const Key& key, const std::string& name) {
  BIGNUM* found = nullptr;
  if (EVP_PKEY_get_bn_param(key.get(), name.c_str(), &found) != 1) return std::nullopt;
  const Owned<BIGNUM, BN_clear_free> number(found);
  std::vector<unsigned char> bytes(static_cast<std::size_t>(BN_num_bytes(found)));
  BN_bn2bin(found, bytes.data());
  mpz_class value;
  mpz_import(value.get_mpz_t(), bytes.size(), 1, 1, 0, 0, bytes.data());
  return value;
}

bool is_any(const Key& key, std::initializer_list<const char*> types) {
  return std::ranges::any_of(types,
                             [&](const char* type) { return EVP_PKEY_is_a(key.get(), type) == 1; });
}

Modulus modulus_of(const Key& key) {
  const bool rsa = is_any(key, {"RSA", "RSA-PSS"});
  if (!rsa && !is_any(key, {"DH", "DHX", "DSA"})) {
    const char* type = EVP_PKEY_get0_type_name(key.get());
    throw Error(fmt::format(
        "it holds a key of type {}, not RSA, DH or DSA; give a curve's prime as a number, or by a "
        "name such as p256",
        type != nullptr ? type : "unknown"));
  }
  const auto value = component(key, rsa ? OSSL_PKEY_PARAM_RSA_N : OSSL_PKEY_PARAM_FFC_P);
  if (!value) throw Error("the key has no modulus that can be read");

  Modulus modulus{.value = *value};
  for (int i = 1; rsa; ++i) {
    const auto factor = component(key, OSSL_PKEY_PARAM_RSA_FACTOR + std::to_string(i));
    if (!factor) break;
    modulus.factors.push_back(*factor);
  }
  modulus.public_key = rsa && modulus.factors.empty();
  return modulus;
}

/// The first block, without the indentation, blank lines and line ends that OpenSSL rejects.
std::string take_block(std::string_view& text) {
  text.remove_prefix(text.find(kBegin));
  const auto end = text.find(kEnd);
  const auto close = end == text.npos ? end : text.find("-----", end + kEnd.size());
  if (close == text.npos) throw Error("its PEM block is cut short: there is no END line");

  std::string block;
  for (const std::string_view line : split(text.substr(0, close + 5), "\r\n")) {
    const std::string_view content = trim(line, " \t\f\v\xC2\xA0");
    if (!content.empty()) block.append(content).append("\n");
  }
  text.remove_prefix(close + 5);
  return block;
}

Modulus parse_block(std::string_view block) {
  const std::string_view title = block.substr(0, block.find('\n'));
  if (title.find("ENCRYPTED") != title.npos || block.find("4,ENCRYPTED") != block.npos) {
    refuse_encrypted();
  }
  if (title.find("OPENSSH") != title.npos) {
    throw Error("it is an OpenSSH key; convert a copy with `ssh-keygen -p -m PEM -f COPY`");
  }
  const Key key = decode(block, "PEM");
  if (!key) {
    throw Error(fmt::format("its PEM block {} is damaged, or holds no RSA, DH or DSA values",
                            excerpt(trim(title, "-"))));
  }
  return modulus_of(key);
}

}  // namespace

Modulus parse_der(std::string_view bytes) {
  const Key key = decode(bytes, "DER");
  if (!key) throw Error("it is damaged DER, or holds no RSA, DH or DSA values");
  Modulus modulus = modulus_of(key);
  // DH parameters (p, g) and a PKCS #1 public key (n, e) have the same encoding.
  if (modulus.factors.empty()) modulus.public_key = !is_usable_prime(modulus.value);
  return modulus;
}

Modulus parse_pem(std::string_view text) {
  std::optional<Modulus> usable;
  std::optional<Modulus> public_key;
  while (text.find(kBegin) != text.npos) {
    Modulus next = parse_block(take_block(text));
    // A private key often shares its file with a chain of certificates, which are no candidates.
    std::optional<Modulus>& kept = next.public_key ? public_key : usable;
    if (!kept) {
      kept = std::move(next);
    } else if (!next.public_key && kept->value != next.value) {
      throw Error("it holds two candidate numbers, in different PEM blocks; keep only one block");
    }
  }
  return usable ? *usable : public_key.value();
}

}  // namespace pmns::cli
