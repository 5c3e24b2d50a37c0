#include "tests/cli/input/texts.hpp"
#include "tests/cli/workspace.hpp"

namespace pmns::cli {
namespace {

TEST(KeyFile, ReadsGroupParameters) {
  const Workspace here;
  const mpz_class p = named_prime("ffdhe2048");
  expect_read_as(
      "Made on 2 May, for 101 hosts\n" +
          here.output("openssl genpkey -genparam -algorithm DH -pkeyopt group:ffdhe2048 | tee dh"),
      p);
  for (const char* options : {"-outform DER", "-text", "-text -noout"}) {
    const std::string bytes = here.output(std::string("openssl dhparam -in dh ") + options);
    EXPECT_EQ(parse_modulus_file(bytes).value, p) << options;
  }

  const std::string dsa = here.output("openssl dsaparam 1024 | tee dsa");
  const mpz_class dsa_p(here.output("openssl asn1parse -in dsa | sed -n '2s/.*://p'"), 16);
  expect_read_as(dsa, dsa_p);
  expect_read_as(here.output("openssl dsaparam -in dsa -text -noout"), dsa_p);
  EXPECT_EQ(parse_modulus_file(here.output("openssl dsaparam -in dsa -outform DER")).value, dsa_p);
  expect_refused(dsa + here.read("dh"), "two candidate numbers");
  expect_refused(dsa.substr(0, 200), "cut short");
  expect_refused(dsa.substr(0, 100) + dsa.substr(170), "damaged");
}

TEST(KeyFile, ReadsAnRsaKeyWithItsFactors) {
  const Workspace here;
  here.output("openssl genrsa -primes 3 -out key 1024");
  const mpz_class n(here.output("openssl rsa -in key -modulus -noout | cut -d= -f2"), 16);
  for (const char* command :
       {"cat key", "openssl rsa -in key -traditional", "openssl rsa -in key -text -noout",
        "openssl rsa -in key -traditional -outform DER",
        "openssl pkcs8 -topk8 -nocrypt -in key -outform DER",
        "openssl req -x509 -key key -subj /CN=test && cat key"}) {
    const Modulus modulus = parse_modulus_file(here.output(command));
    EXPECT_EQ(modulus.value, n) << command;
    ASSERT_EQ(modulus.factors.size(), 3U) << command;
    EXPECT_EQ(modulus.factors[0] * modulus.factors[1] * modulus.factors[2], n) << command;
  }
}

TEST(KeyFile, ReadsAGroupThatOpenSslPrintsByName) {
  const Workspace here;
  const std::string pem =
      here.output("openssl genpkey -genparam -algorithm DHX -pkeyopt group:dh_2048_256");
  expect_read_as("GROUP: dh_2048_256\n", parse_modulus_file(pem).value);
}

TEST(KeyFile, ReadsPublicKeysCertificatesAndRequests) {
  const Workspace here;
  here.output(
      "openssl genrsa -out key 1024 && openssl req -x509 -key key -subj /CN=12 -out cert && "
      "openssl req -new -key key -subj /CN=12 -out request");
  const mpz_class n(here.output("openssl rsa -in key -modulus -noout | cut -d= -f2"), 16);
  for (const std::string command :
       {"rsa -in key -pubout", "rsa -in key -RSAPublicKey_out", "x509 -in cert",
        "x509 -in cert -trustout", "req -in request"}) {
    expect_read_as(here.output("openssl " + command), n);
    expect_exactly(here.output("openssl " + command + " -outform DER"), n);
    expect_read_as(here.output("openssl " + command + " -text -noout"), n);
  }
  expect_read_as(here.output("openssl rsa -in key -pubout | openssl rsa -pubin -text -noout"), n);

  here.output(
      "openssl req -x509 -newkey ec -pkeyopt group:P-256 -nodes -keyout ec -subj /CN=a -out ec.crt "
      "&& "
      "openssl req -new -key ec -subj /CN=a -out ec.csr && "
      "openssl req -x509 -newkey rsa:512 -nodes -keyout other -subj /CN=b -out other.crt");
  expect_exactly(here.output("cat key cert ec.crt ec.csr other.crt request"), n);
  expect_exactly(here.output("openssl rsa -in key -pubout && cat other.crt ec.csr"), n);
  expect_refused(here.output("cat ec.crt cert"), "type EC");
  expect_refused(here.output("for c in ec.crt cert; do openssl x509 -in $c -text -noout; done"),
                 "not RSA");
  const std::string chain = here.output("cat cert other.crt");
  expect_refused(chain, "two candidate numbers, in the keys on lines 1 and");
  EXPECT_EQ(parse_modulus_file(chain, n).value, n);
}

TEST(KeyFile, ReadsAJsonWebKey) {
  const std::string key = R"({"kty": "RSA", "e": "AQAB", "n": "KKM", "p": "ZQ", "q": "Zw=="})";
  expect_read_as(key, 10403);
  EXPECT_THAT(parse_modulus_file(key).factors, ElementsAre(101, 103));
  expect_read_as(R"({"keys": [{"kty": "EC"}, {"kty": "RSA", "n": "-_8B"}]})", 0xfbff01);
  expect_read_as("[" + key + "," + key + "]", 10403);
  expect_read_as(R"({"alg": "RS256", "jwk": )" + replaced(key, "RSA", "RSA-HSM") + "}", 10403);
  expect_refused("[" + key + R"(, {"kty": "RSA", "n": "KKQ"}])", "two candidate numbers");
  expect_refused(replaced(key, "KKM", "KKQ"), "not the product");
  expect_refused(replaced(key, "KKM", "K?M"), "base64url");
  expect_refused(R"({"kty": "OKP"})", "not for RSA");
}

TEST(KeyFile, ReadsAKeyWhateverItsLineBreaks) {
  const Workspace here;
  const std::string pem = here.output("openssl genrsa 1024 | tee key | openssl rsa -pubout");
  const mpz_class n(here.output("openssl rsa -in key -modulus -noout | cut -d= -f2"), 16);
  for (const char* line_end : {" ", "", "\\n"}) {
    expect_exactly("{\"key\": \"" + replaced(pem, "\n", line_end) + "\"}", n);
  }
  expect_exactly(here.output("openssl rsa -in key -pubout -outform DER | od -An -v -tx1"), n);
}

TEST(KeyFile, ReadsOpenSshKeysAndCertificates) {
  // e = 65537 and n = 10403, after the type and a certificate's nonce
  expect_read_as("ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAAAAiij user@host5\n", 10403);
  expect_read_as(
      "ssh-rsa-cert-v01@openssh.com "
      "AAAAHHNzaC1yc2EtY2VydC12MDFAb3BlbnNzaC5jb20AAAABBwAAAAMBAAEAAAACKKMAAAAA\n",
      10403);
  expect_refused("ssh-ed25519 AAAAC3NzaC1lZDI1NTE5\n", "not for RSA");
}

TEST(KeyFile, SaysWhyAFileIsOfNoUse) {
  expect_refused("ssh-rsa AAAAB3NzaC1yc2E= 5\n", "cut short");
  const Workspace here;
  here.output("openssl genrsa -out key 1024 && openssl req -x509 -key key -subj /CN=a -out cert");
  const std::pair<std::string, const char*> cases[] = {
      {"pkcs12 -export -in cert -inkey key -passout pass:secret", "openssl pkcs12"},
      {"crl2pkcs7 -nocrl -certfile cert", "openssl pkcs7"},
      {"crl2pkcs7 -nocrl -certfile cert -outform DER", "openssl pkcs7"},
      {"cms -sign -in key -signer cert -inkey key -keyid -outform PEM", "CMS message"},
      {"cms -encrypt -in key -keyid -outform DER cert", "CMS message"},
      {"ecparam -name P-256 -genkey -out ec && openssl dgst -sign ec cert", "DER"},
      {"rsa -in key -aes128 -passout pass:secret", "encrypted"},
      {"rsa -in key -traditional -aes128 -passout pass:secret", "encrypted"},
      {"pkcs8 -topk8 -in key -passout pass:secret -outform DER", "encrypted"},
      {"genpkey -algorithm EC -pkeyopt group:P-256", "type EC"},
      {"rsa -in key -outform DER | head -c 300", "damaged DER"},
  };
  for (const auto& [command, cause] : cases) {
    here.write("file", here.output("openssl " + command));
    EXPECT_THAT(message_of([&] { read_modulus(here.path("file")); }), HasSubstr(cause)) << command;
  }
}

}  // namespace
}  // namespace pmns::cli
