#include "cli/input/key_file.hpp"

#include <fmt/format.h>
#include <openssl/bn.h>
#include <openssl/core_names.h>
#include <openssl/decoder.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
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
constexpr std::size_t kMostBlocks = 200;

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

/// Null if the bytes are no certificate or request.
EVP_PKEY* certified_key(std::string_view bytes, bool pem) {
  bool asked = false;
  const Owned<X509, X509_free> certificate(
      pem ? PEM_read_bio_X509_AUX(reader(bytes).get(), nullptr, note_passphrase_request, &asked)
          : d2i_X509_bio(reader(bytes).get(), nullptr));
  if (certificate) return X509_get_pubkey(certificate.get());
  const Owned<X509_REQ, X509_REQ_free> request(
      pem ? PEM_read_bio_X509_REQ(reader(bytes).get(), nullptr, note_passphrase_request, &asked)
          : d2i_X509_REQ_bio(reader(bytes).get(), nullptr));
  return request ? X509_REQ_get_pubkey(request.get()) : nullptr;
}

/// `format` is "PEM" or "DER". Null if the bytes are no key, parameters, certificate or request.
Key decode(std::string_view bytes, const char* format) {
  EVP_PKEY* key = nullptr;
  bool encrypted = false;
  const Owned<OSSL_DECODER_CTX, OSSL_DECODER_CTX_free> decoder(
      OSSL_DECODER_CTX_new_for_pkey(&key, format, nullptr, nullptr, 0, nullptr, nullptr));
  OSSL_DECODER_CTX_set_pem_password_cb(decoder.get(), note_passphrase_request, &encrypted);
  if (OSSL_DECODER_from_bio(decoder.get(), reader(bytes).get()) != 1 && !encrypted) {
    key = certified_key(bytes, std::string_view(format) == "PEM");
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
  check_key_factors(modulus);
  return modulus;
}

struct Block {
  std::string text;  ///< Without the indentation, blank lines and line ends that OpenSSL rejects
  std::string title;
  int line;
};

std::vector<Block> find_blocks(std::string_view text) {
  const char line_end = contains(text, "\n") ? '\n' : '\r';
  std::vector<Block> blocks;
  int line = 1;
  const auto take = [&](std::size_t count) {
    const std::string_view taken = text.substr(0, count);
    line += static_cast<int>(std::ranges::count(taken, line_end));
    text.remove_prefix(count);
    return taken;
  };
  while (contains(text, kBegin)) {
    take(text.find(kBegin));
    if (blocks.size() == kMostBlocks) {
      refuse_line(line, fmt::format("more than {} PEM blocks are too many", kMostBlocks));
    }
    const auto end = text.find(kEnd);
    const auto close = end == text.npos ? end : text.find("-----", end + kEnd.size());
    if (close == text.npos || text.find(kBegin, 1) < end) {
      refuse_line(line, "the PEM block is cut short: there is no END line");
    }
    Block block{.text = "", .title = "", .line = line};
    for (const std::string_view row : split(take(close + 5), "\r\n")) {
      const std::string_view content = trim(row, " \t\f\v\xC2\xA0");
      if (!content.empty()) block.text.append(content).append("\n");
    }
    block.title = trim(split(block.text, "\n").front().substr(kBegin.size() - 1), " -");
    blocks.push_back(std::move(block));
  }
  return blocks;
}

[[noreturn]] void refuse_bundle(std::string_view options) {
  throw Error(fmt::format(
      "it is a PKCS #7 bundle; list its certificates with `openssl pkcs7 {}-print_certs -in FILE`",
      options));
}

Modulus parse_block(const Block& block) try {
  if (contains(block.title, "ENCRYPTED") || contains(block.text, "4,ENCRYPTED")) refuse_encrypted();
  if (contains(block.title, "OPENSSH")) {
    throw Error("it is an OpenSSH key; convert a copy with `ssh-keygen -p -m PEM -f COPY`");
  }
  if (block.title == "PKCS7") refuse_bundle("");
  const Key key = decode(block.text, "PEM");
  if (!key) {
    throw Error(fmt::format("the PEM block {} is damaged, or holds no RSA, DH or DSA values",
                            excerpt(block.title)));
  }
  return modulus_of(key);
} catch (const Error& error) {
  refuse_line(block.line, error.what());
}

/// Only the blocks of the first of these kinds that a file has are candidates.
enum class Standing { key, public_key, certificate, bundle };

Standing standing_of(const Block& block) {
  if (contains(block.title, "CERTIFICATE")) return Standing::certificate;
  if (is_one_of(block.title, {"X509 CRL", "PKCS7", "CMS"})) return Standing::bundle;
  return contains(block.title, "PUBLIC KEY") ? Standing::public_key : Standing::key;
}

/// DH parameters (p, g), a PKCS #1 public key (n, e) and a signature (r, s) have the same encoding.
/// Only a signature has a long second number after one that is not prime.
bool may_be_signature(std::string_view bytes, const Key& key, const Modulus& modulus) {
  const auto length_byte = static_cast<unsigned char>(bytes[1]);
  const std::size_t header = length_byte < 0x80 ? 2 : 2 + (length_byte & 0x7fU);
  if (!modulus.factors.empty() || header >= bytes.size() || bytes[header] != V_ASN1_INTEGER) {
    return false;
  }
  const auto second = component(
      key, is_any(key, {"RSA", "RSA-PSS"}) ? OSSL_PKEY_PARAM_RSA_E : OSSL_PKEY_PARAM_FFC_G);
  return second && is_long(*second) && !is_usable_prime(modulus.value);
}

}  // namespace

Modulus parse_der(std::string_view bytes) {
  if (Owned<PKCS12, PKCS12_free>(d2i_PKCS12_bio(reader(bytes).get(), nullptr))) {
    throw Error("it is a PKCS #12 file; convert it with `openssl pkcs12 -nodes -in FILE -out PEM`");
  }
  const Key key = decode(bytes, "DER");
  if (!key && Owned<PKCS7, PKCS7_free>(d2i_PKCS7_bio(reader(bytes).get(), nullptr))) {
    refuse_bundle("-inform DER ");
  }
  ERR_clear_error();
  if (!key) throw Error("it is damaged DER, or holds no RSA, DH or DSA values");
  Modulus modulus = modulus_of(key);
  if (may_be_signature(bytes, key, modulus)) {
    throw Error("it is DER that could be a signature or a key; give a key as PEM");
  }
  return modulus;
}

Modulus parse_pem(std::string_view text, const mpz_class& factored) {
  const std::vector<Block> blocks = find_blocks(text);
  const Standing best = standing_of(*std::ranges::min_element(blocks, {}, standing_of));
  std::optional<Modulus> chosen;
  int chosen_line = 0;
  for (const Block& block : blocks) {
    if (standing_of(block) != best) continue;
    Modulus next = parse_block(block);
    if (next.value == factored) return next;
    if (!chosen) {
      chosen = std::move(next);
      chosen_line = block.line;
    } else if (chosen->value != next.value && factored == 0) {
      throw Error(fmt::format(
          "it holds two candidate numbers, in the PEM blocks on lines {} and {}; keep only one{}",
          chosen_line, block.line,
          best == Standing::certificate ? ": `openssl x509 -in FILE` prints the first" : ""));
    }
  }
  return chosen.value();
}

std::optional<mpz_class> openssl_group(std::string name) {
  OSSL_PARAM request[] = {
      OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, name.data(), 0),
      OSSL_PARAM_construct_end()};
  const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context(
      EVP_PKEY_CTX_new_from_name(nullptr, "DH", nullptr));
  EVP_PKEY* group = nullptr;
  if (context && EVP_PKEY_fromdata_init(context.get()) == 1) {
    EVP_PKEY_fromdata(context.get(), &group, EVP_PKEY_KEY_PARAMETERS, request);
  }
  ERR_clear_error();
  return group == nullptr ? std::nullopt : component(Key(group), OSSL_PKEY_PARAM_FFC_P);
}

void check_key_factors(const Modulus& modulus) {
  if (!modulus.factors.empty() && product_of(modulus.factors) != modulus.value) {
    throw Error("the key is damaged: its modulus is not the product of its primes");
  }
}

}  // namespace pmns::cli
