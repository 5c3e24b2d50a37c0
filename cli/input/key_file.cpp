// Keys, certificates and group parameters. OpenSSL or the JSON library takes each whole.
#include <openssl/cms.h>
#include <openssl/core_names.h>
#include <openssl/decoder.h>
#include <openssl/pkcs12.h>

#include <memory>

#include "cli/input/reader.hpp"
#include "support/json.hpp"

namespace pmns::cli {
namespace {

template <class T, auto release>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(release), release>>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;
using Candidates = std::vector<std::pair<int, Modulus>>;  ///< With their lines

const std::string kEncrypted = "it is encrypted; decrypt it with `openssl pkey -in KEY -out PLAIN`";
const std::string kNameACurve = "; give a curve's prime as a number, or by a name such as p256";

template <class T, auto release>
Owned<T, release> decoded(T* (*read)(T**, const unsigned char**, long), std::string_view bytes) {
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  return Owned<T, release>(read(nullptr, &data, std::ssize(bytes)));
}

mpz_class big_endian(std::string_view bytes) {
  mpz_class value;
  mpz_import(value.get_mpz_t(), bytes.size(), 1, 1, 0, 0, bytes.data());
  return value;
}

/// From base64 or base64url, whatever its line breaks and padding. Empty if it is neither.
std::string from_base64(std::string text) {
  static const Pattern alphabet = "^[a-z0-9+/]+$";
  std::erase_if(text, [](char c) { return c == '=' || contains(kBlanks, {&c, 1}); });
  for (char& c : text) c = c == '-' ? '+' : c == '_' ? '/' : c;
  if (!alphabet(text) || text.size() % 4 == 1) return "";
  const std::size_t size = text.size() * 3 / 4;
  std::string bytes(text.append(-text.size() % 4, '=').size(), '\0');
  EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                  reinterpret_cast<const unsigned char*>(text.data()),
                  static_cast<int>(text.size()));
  return bytes.erase(size);
}

std::optional<mpz_class> component(const EVP_PKEY* key, const std::string& name) {
  BIGNUM* found = nullptr;
  if (key == nullptr || EVP_PKEY_get_bn_param(key, name.c_str(), &found) != 1) return std::nullopt;
  const Owned<BIGNUM, BN_clear_free> number(found);
  std::string bytes(index(BN_num_bytes(found)), '\0');
  BN_bn2bin(found, reinterpret_cast<unsigned char*>(bytes.data()));
  return big_endian(bytes);
}

Modulus checked(Modulus modulus) {
  mpz_class product = modulus.factors.empty() ? modulus.value : 1;
  for (const mpz_class& factor : modulus.factors) product *= factor;
  if (product == modulus.value) return modulus;
  throw Error("the key is damaged: its modulus is not the product of its primes");
}

/// `form` is PEM or DER. DH parameters, a PKCS #1 public key and a signature look alike as DER.
Modulus modulus_of_der(std::string_view bytes, const std::string& form) {
  if (decoded<PKCS12, PKCS12_free>(d2i_PKCS12, bytes)) {
    throw Error("it is a PKCS #12 file; convert it with `openssl pkcs12 -nodes -in FILE -out PEM`");
  }
  if (decoded<CMS_ContentInfo, CMS_ContentInfo_free>(d2i_CMS_ContentInfo, bytes)) {
    throw Error(
        "it is a PKCS #7 or CMS message; list its certificates with `openssl pkcs7 -inform " +
        form + " -print_certs -in FILE`");
  }
  if (decoded<X509_SIG, X509_SIG_free>(d2i_X509_SIG, bytes)) throw Error(kEncrypted);
  if (decoded<X509_CRL, X509_CRL_free>(d2i_X509_CRL, bytes))
    throw Error("it is a revocation list, which holds no key");
  EVP_PKEY* found = nullptr;
  const Owned<OSSL_DECODER_CTX, OSSL_DECODER_CTX_free> decoder(
      OSSL_DECODER_CTX_new_for_pkey(&found, "DER", nullptr, nullptr, 0, nullptr, nullptr));
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  std::size_t size = bytes.size();
  OSSL_DECODER_from_data(decoder.get(), &data, &size);
  const auto certificate = decoded<X509, X509_free>(d2i_X509, bytes);
  const auto request = decoded<X509_REQ, X509_REQ_free>(d2i_X509_REQ, bytes);
  const Key key(found != nullptr ? found
                : certificate    ? X509_get_pubkey(certificate.get())
                                 : X509_REQ_get_pubkey(request.get()));
  if (!key) throw Error("it is damaged " + form + ", or holds no RSA, DH or DSA values");

  const std::string type = EVP_PKEY_get0_type_name(key.get());
  const bool rsa = type.starts_with("RSA");
  const auto value = component(key.get(), rsa ? OSSL_PKEY_PARAM_RSA_N : OSSL_PKEY_PARAM_FFC_P);
  if (!value || !(rsa || type.starts_with("D")))
    throw Error("it holds a key of type " + type + ", not RSA, DH or DSA" + kNameACurve);
  Modulus modulus{.value = *value};
  while (const auto factor = component(key.get(), formatted("{}{}", OSSL_PKEY_PARAM_RSA_FACTOR,
                                                            modulus.factors.size() + 1))) {
    modulus.factors.push_back(*factor);
  }
  const auto second = component(key.get(), rsa ? OSSL_PKEY_PARAM_RSA_E : OSSL_PKEY_PARAM_FFC_G);
  if (form == "DER" && found != nullptr && bytes.size() < 150 &&
      bit_length(second.value_or(0)) > 64) {
    throw Error("it is DER that could be a signature or a key; give a key as PEM");
  }
  return checked(modulus);
}

/// Private keys and parameters come first, then public keys, then certificates, then the rest.
void add_pem_blocks(std::string_view text, Candidates& all) {
  static const Pattern block = "-----BEGIN [^-]+-----([^-]|-[^-])*-----END ";
  static const Pattern ranks[] = {"CRL|PKCS7|CMS", "CERTIFICATE", "PUBLIC KEY", ""};
  std::map<std::ptrdiff_t, std::vector<std::string_view>> ranked;
  const auto line_of = [&](const char* at) {
    return static_cast<int>(std::count(text.data(), at, '\n')) + 1;
  };
  for (std::size_t at = 0, count = 0; (at = text.find("-----BEGIN ", at)) != text.npos; ++at) {
    const auto whole = block.find(text.substr(at, text.find("-----BEGIN ", at + 1) - at));
    if (!whole) refuse_line(line_of(&text[at]), "the PEM block is cut short: there is no END line");
    if (++count > 200) refuse_line(line_of(&text[at]), "more than 200 PEM blocks are too many");
    const auto is_title = [&](const Pattern& rank) { return rank(split(*whole, "-")[0]); };
    ranked[std::ranges::find_if(ranks, is_title) - ranks].push_back(*whole);
  }
  for (const std::string_view whole : ranked.rbegin()->second) try {
      if (contains(whole, "ENCRYPTED")) throw Error(kEncrypted);
      if (contains(whole, "BEGIN OPENSSH"))
        throw Error("it is an OpenSSH key; convert a copy with `ssh-keygen -p -m PEM -f COPY`");
      std::string body(split(whole, "-")[1]);
      for (auto at = body.find('\\'); at < body.size() - 1;
           at = body.find('\\', at)) {  // As in JSON
        body.replace(at, 2, body[at + 1] == '/' ? " /" : "  ");
      }
      all.emplace_back(line_of(whole.data()), modulus_of_der(from_base64(body), "PEM"));
    } catch (const Error& error) {
      refuse_line(line_of(whole.data()), error.what());
    }
}

void add_web_keys(const Json& json, Candidates& all) {
  const auto member = [](const Json& key, const char* name) {
    const std::string bytes =
        key.contains(name) && key[name].is_string() ? from_base64(key[name]) : "";
    if (bytes.empty())
      throw Error("the JWK's " + excerpt(name) + " is missing, or is not base64url");
    return big_endian(bytes);
  };
  if (!json.contains("kty") || !json["kty"].dump().starts_with("\"RSA")) {
    for (const auto& inner : json.is_structured() ? json : Json()) add_web_keys(inner, all);
    return;
  }
  Modulus modulus{.value = member(json, "n")};
  if (json.contains("p")) modulus.factors = {member(json, "p"), member(json, "q")};
  for (const auto& other : json.value("oth", Json())) modulus.factors.push_back(member(other, "r"));
  all.emplace_back(0, checked(modulus));
}

/// A key is its type, a certificate's nonce, e and n, each after four bytes of its length.
void add_ssh_key(std::string_view line, int number, Candidates& all) {
  const std::string blob = from_base64(std::string(split(line, " ")[1]));
  std::string_view field = std::string_view(blob).substr(0, 0);
  for (int left = contains(line, "-cert-") ? 4 : 3; left > 0; --left) {
    const std::string_view rest(field.end(), blob.data() + blob.size());
    const std::size_t size = big_endian(rest.substr(0, 4)).get_ui();
    if (rest.size() < 4 + size) refuse_line(number, "the OpenSSH key is cut short");
    field = rest.substr(4, size);
  }
  all.emplace_back(number, Modulus{.value = big_endian(field)});
}

}  // namespace

/// DER opens with the tag of a SEQUENCE, which is also '0'. Unlike text it soon has the tag of an
/// INTEGER or an OBJECT IDENTIFIER.
std::optional<Modulus> parse_der(std::string_view bytes) {
  if (!bytes.starts_with('0') || bytes.substr(0, 16).find_first_of("\x02\x06") == bytes.npos)
    return std::nullopt;
  return modulus_of_der(bytes, "DER");
}

std::optional<Modulus> parse_keys(std::string_view text, const mpz_class& factored) {
  static const Pattern ssh_rsa = "ssh-rsa(-cert-v01@openssh.com)? AAAA[^[:space:]]*";
  static const Pattern ssh = "(^|\\s)(sk-)?(ssh|ecdsa-sha2)-[-a-z0-9@.]+ AAAA";
  Candidates all;
  if (contains(text, "-----BEGIN ")) {
    add_pem_blocks(text, all);
  } else if (contains(text, "---- BEGIN SSH2")) {
    throw Error("it is an SSH2 public key; convert it with `ssh-keygen -i -f FILE`");
  } else if (contains(text, "\"kty\"")) {
    const std::size_t open = std::min(text.find_first_of("{["), text.size());
    add_web_keys(parse_json(text.substr(open, text.find_last_of("}]") + 1 - open)), all);
    if (all.empty()) throw Error("it holds a JWK, but not for RSA" + kNameACurve);
  } else if (ssh(text)) {
    for (int number = 1; const std::string_view line : split(text, "\n")) {
      if (const auto key = ssh_rsa.find(line)) add_ssh_key(*key, number, all);
      ++number;
    }
    if (all.empty()) throw Error("it is an OpenSSH key, but not for RSA" + kNameACurve);
  }
  for (const auto& [line, modulus] : all) {
    if (modulus.value == factored) return modulus;
    if (modulus.value == all[0].second.value || factored != 0) continue;
    refuse(
        "it holds two candidate numbers, in {}; keep only one, or give its --factors",
        line > 0 ? formatted("the keys on lines {} and {}", all[0].first, line) : "different JWKs");
  }
  return all.empty() ? std::nullopt : std::optional(all[0].second);
}

std::optional<mpz_class> openssl_group(std::string name) {
  OSSL_PARAM request[] = {
      OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, name.data(), 0),
      OSSL_PARAM_construct_end()};
  const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context(
      EVP_PKEY_CTX_new_from_name(nullptr, "DH", nullptr));
  EVP_PKEY* group = nullptr;
  if (EVP_PKEY_fromdata_init(context.get()) == 1)
    EVP_PKEY_fromdata(context.get(), &group, EVP_PKEY_KEY_PARAMETERS, request);
  return component(Key(group).get(), OSSL_PKEY_PARAM_FFC_P);
}

}  // namespace pmns::cli
