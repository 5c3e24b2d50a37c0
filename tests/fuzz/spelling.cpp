#include "tests/fuzz/spelling.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <pmns/primes.hpp>
#include <vector>

namespace pmns::fuzz {
namespace {

using std::string;

string big_endian(const mpz_class& x) {
  string bytes(mpz_sizeinbase(x.get_mpz_t(), 256), 0);
  mpz_export(bytes.data(), nullptr, 1, 1, 0, 0, x.get_mpz_t());
  return bytes;
}

string base64(const string& bytes) {
  std::vector<unsigned char> text(2 * bytes.size() + 4);
  const int size = EVP_EncodeBlock(text.data(), reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                   static_cast<int>(bytes.size()));
  return {text.begin(), text.begin() + size};
}

string der(char tag, const string& content) {
  const string length = big_endian(content.size());
  return tag + (content.size() < 128 ? "" : string(1, char(128 + length.size()))) + length +
         content;
}

string der_integer(const mpz_class& x) {
  const string bytes = big_endian(x);
  return der(2, (bytes[0] & 128) != 0 ? '\0' + bytes : bytes);
}

string parted(const string& text, std::size_t width, const string& separator) {
  string parts = text.substr(0, width);
  for (auto at = width; at < text.size(); at += width) parts += separator + text.substr(at, width);
  return parts;
}

class Speller {
 public:
  explicit Speller(std::string_view choices) : choices_(choices) {}

  Spelling sum(int depth) {
    Spelling left = product(depth);
    for (unsigned terms = below(3); terms > 0; --terms) {
      const Spelling right = product(depth);
      const bool adds = below(2) == 0;
      left.value += adds ? right.value : -right.value;
      left.text += spaced(adds ? "+" : "-") + right.text;
    }
    return left;
  }

  Spelling file() {
    // The top byte has a letter in hex, and its high bit set.
    const unsigned bytes = 32 + 4 * below(120);
    const mpz_class n = mpz_class(0xc0 + below(64)) << 8 * (bytes - 1) | number(bytes - 1) | 1;
    const string key = der(0x30, der_integer(n) + der_integer(pick({2U, 3U, 65537U})));
    if (below(16) == 1) return {n, key};
    Spelling file = below(4) == 1 ? Spelling{n, key_text(n, key)} : number_text(n);
    if (const auto encoding = static_cast<int>(below(2 * kEncodings)); encoding >= kEncodings) {
      file.text = encoded(file.text, encoding - kEncodings);
    }
    return file;
  }

 private:
  unsigned below(unsigned bound) {
    if (choices_.empty()) return 0;
    const auto byte = static_cast<unsigned char>(choices_.front());
    choices_.remove_prefix(1);
    return byte % bound;
  }

  template <class T>
  T pick(std::initializer_list<T> options) {
    return options.begin()[below(static_cast<unsigned>(options.size()))];
  }

  string spaced(const string& sign) { return below(2) == 0 ? sign : " " + sign + " "; }

  mpz_class number(unsigned bytes) {
    mpz_class value = 0;
    for (; bytes > 0; --bytes) value = 256 * value + below(256);
    return value;
  }

  Spelling literal(const mpz_class& x) {
    const string decimal = x.get_str();
    const string hex = x.get_str(pick({16, -16}));
    const string text = pick<string>(
        {decimal, "0x" + hex, parted(decimal, 3, "_") + "n", "0X" + hex + "UL",
         "int('" + hex + "', 16)", "mpz(" + decimal + ")", "BigInt(\"0x" + hex + "\")",
         "new BigInteger(\"" + parted(hex, 24, "\" + \"") + "\", 16)",
         "BN_hex2bn(&p, \"" + parted(hex, 40, "\" \"") + "\")",
         "mpz_set_str(p, \"" + x.get_str(36) + "\", 36)", "Integer('" + x.get_str(2) + "', 2)"});
    return {x, text};
  }

  Spelling atom(int depth) {
    switch (depth == 0 ? 0 : below(8)) {
      case 1: {
        const Spelling inner = sum(depth - 1);
        return {inner.value, below(2) == 0 ? "(" + inner.text + ")" : "{" + inner.text + "}"};
      }
      case 2: {
        const Spelling inner = atom(0);
        const unsigned count = below(200);
        return {inner.value << count,
                "(" + inner.text + spaced("<<") + std::to_string(count) + ")"};
      }
      case 3: {
        const string name = pick({"p256", "curve25519", "brainpoolP256r1", "secp256k1"});
        return {named_prime(name), name};
      }
      case 4: {
        // The leading 64 bits of each
        const bool pi = below(2) == 0;
        const unsigned bits = below(63);
        return {mpz_class(pi ? 0xc90fdaa22168c234 : 0xadf85458a2bb4a9a) >> (62 - bits),
                "[2^" + std::to_string(bits) + pick({" ", " * "}) + (pi ? "pi]" : "e]")};
      }
      default:
        return literal(number(1 + below(12)));
    }
  }

  // Powers go from right to left, and come before a sign.
  Spelling power(int depth) {
    Spelling base = atom(depth);
    if (below(4) == 1 && mpz_sizeinbase(base.value.get_mpz_t(), 2) < 300) {
      const unsigned exponent = below(10);
      mpz_pow_ui(base.value.get_mpz_t(), base.value.get_mpz_t(), exponent);
      base.text += spaced(pick({"^", "**"})) + (exponent == 8 ? "2^3" : std::to_string(exponent));
    }
    return below(8) == 1 ? Spelling{-base.value, "-" + base.text} : base;
  }

  Spelling product(int depth) {
    Spelling left = power(depth);
    if (below(3) == 0) return left;
    const Spelling right = power(depth);
    if (right.value != 0 && left.value % right.value == 0) {
      return {left.value / right.value, left.text + spaced("/") + right.text};
    }
    return {left.value * right.value, left.text + spaced("*") + right.text};
  }

  string key_text(const mpz_class& n, const string& key) {
    if (below(2) == 0) {
      const string title = pick({"RSA PUBLIC KEY-----\n", "DH PARAMETERS-----\n"});
      return pick({"", "Our key, of 2048 bits:\n\n"}) + ("-----BEGIN " + title) +
             parted(base64(key), 64, pick({"\n", "\n  "})) + "\n-----END " + title;
    }
    string text = base64(big_endian(n));
    std::erase(text, '=');
    std::ranges::replace(text, '+', '-');
    std::ranges::replace(text, '/', '_');
    text = R"({"kty": "RSA", "e": "AQAB", "n": ")" + text + "\"}";
    return below(2) == 0 ? text : R"({"keys": [{"kty": "oct"}, )" + text + "]}\n";
  }

  Spelling number_text(const mpz_class& n) {
    const string hex = n.get_str(pick({16, -16}));
    const string decimal = n.get_str();
    const Spelling offset = sum(1);
    const std::size_t width = 32 + below(101);
    Spelling file =
        pick<Spelling>({literal(n),
                        {n, hex},
                        {n, parted(parted(hex, 8, " "), 54, "\n   "), 48},
                        {n, parted(parted("00" + hex, 2, ":"), 45, "\n    ")},
                        {n, parted(decimal, width, "\\\n")},
                        {n, parted(hex, 64, "\n"), 64},
                        {n + offset.value * offset.value,
                         decimal + pick({" + ", " +\n", "\n+ "}) + "(" + offset.text + ")^2"}});
    file.text = pick({"", "p = ", "n=", "modulus: ", "Prime:\n", "const P = "}) + file.text + "\n";
    const string around[] = {"",           "\n",      "# 1009\n", "// n = 7\n",
                             "/* 11 */\n", "g = 2\n", "bits: 9\n"};
    file.text = around[below(7)] + file.text;
    file.text += around[below(7)];
    return file;
  }

  std::string_view choices_;
};

}  // namespace

bool Spelling::could_be_list() const {
  const string hex = value.get_str(16);
  for (auto end = row_digits; end > 0 && end < hex.size(); end += row_digits) {
    if (mpz_probab_prime_p(mpz_class(hex.substr(0, end), 16).get_mpz_t(), 1) != 0) return true;
  }
  return false;
}

Spelling spell_expression(std::string_view choices) { return Speller(choices).sum(2); }

Spelling spell_file(std::string_view choices) { return Speller(choices).file(); }

string encoded(std::string_view text, int encoding) {
  constexpr const char* kMarks[kEncodings] = {"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff", ""};
  string bytes = kMarks[encoding];
  for (const char c : text) {
    if (encoding == 2) bytes += '\0';
    if (encoding == 3 && c == '\n') bytes += '\r';
    bytes += c;
    if (encoding == 1) bytes += '\0';
  }
  return bytes;
}

}  // namespace pmns::fuzz
