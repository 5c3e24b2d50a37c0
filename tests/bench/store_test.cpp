#include "bench/store.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <pmns/pmns.hpp>

#include "tests/cli/workspace.hpp"

namespace pmns::bench {
namespace {

namespace fs = std::filesystem;

class Cache : public testing::Test, protected cli::Workspace {
 protected:
  [[nodiscard]] Store open(const std::string& folder = "cache") const {
    return {path(folder), [](std::string_view, double) {}};
  }

  [[nodiscard]] std::vector<fs::path> files() const {
    std::vector<fs::path> found;
    for (const auto& entry : fs::recursive_directory_iterator(path(""))) {
      if (entry.is_regular_file()) found.push_back(entry.path());
    }
    return found;
  }

  [[nodiscard]] Case red64(int bits) const {
    return {.subject = open().subject_of_size(bits), .method = "red64"};
  }
};

TEST_F(Cache, GivesTheFirstPrimeFromASeededStart) {
  for (const int bits : {257, 300, 640}) {
    EXPECT_EQ(open().subject_of_size(bits).modulus,
              gmp_next_prime(random_subject(bits).modulus - 1));
    EXPECT_EQ(open().subject_of_size(bits).bits(), bits);
  }
}

// Published figures, and cached parameters, are for these very numbers.
TEST_F(Cache, SeededPrimesNeverChange) {
  const auto distance = [&](int bits) {
    return mpz_class(open().subject_of_size(bits).modulus - random_subject(bits).modulus);
  };
  EXPECT_EQ(distance(300), 212);
  EXPECT_EQ(distance(1664), 1054);
}

TEST(SeededPrime, RecordedOnesPassFermatsTest) {
  for (const auto& [bits, distance] : kRecordedDistances) {
    const mpz_class p = random_subject(bits).modulus + distance;
    mpz_class x = 2;
    mpz_powm(x.get_mpz_t(), x.get_mpz_t(), p.get_mpz_t(), p.get_mpz_t());
    EXPECT_EQ(x, 2) << bits;
  }
}

TEST_F(Cache, PrefersTheRfc3526Primes) {
  EXPECT_EQ(open().subject_of_size(8192).name, "modp8192");
  EXPECT_EQ(open().subject_of_size(381).name, "bls12-381");
  EXPECT_EQ(open().subject_of_size(300).name, "seeded300");
  EXPECT_EQ(open().subject_of_size(16385).name, "random16385");
  EXPECT_THROW(open().subject_of_size(32769), Error);
}

TEST_F(Cache, KeepsASeededPrimeAndItsSystem) {
  const Case spec = red64(300);
  EXPECT_FALSE(open().has(spec));
  const std::string made = open().parameters(spec).to_json();
  EXPECT_TRUE(open().has(spec));
  EXPECT_EQ(files().size(), 3);
  EXPECT_EQ(open().parameters(red64(300)).to_json(), made);
}

TEST_F(Cache, RemakesWhatIsDamaged) {
  const std::string made = open().parameters(red64(300)).to_json();
  const std::string other_prime = open("other").parameters(red64(256)).to_json();
  fs::remove_all(path("other"));
  for (const std::string& damage : {made.substr(0, 99), other_prime, std::string("1\n")}) {
    for (const fs::path& file : files()) std::ofstream(file) << damage;
    EXPECT_EQ(open().parameters(red64(300)).to_json(), made);
    for (const fs::path& file : files()) EXPECT_NE(read(file), damage);
  }
}

TEST_F(Cache, RemembersHowLongGenerationTook) {
  const double seconds = open().generation_seconds(red64(256));
  EXPECT_GT(seconds, 0);
  EXPECT_EQ(open().generation_seconds(red64(256)), seconds);
  for (const fs::path& file : files()) std::ofstream(file) << "-1";
  EXPECT_GT(open().generation_seconds(red64(256)), 0);
}

TEST_F(Cache, MakesRsaKeysOfTheFullLength) {
  for (const int bits : {256, 257, 1024}) EXPECT_EQ(open().rsa_subject(bits).bits(), bits);
}

TEST_F(Cache, WorksWhereItCannotWrite) {
  write("file", "");
  Store store = open("file/cache");
  EXPECT_GT(store.parameters({.subject = store.subject_of_size(300), .method = "red64"}).n(), 4);
}

TEST_F(Cache, KeepsNothingOfAUsersModulus) {
  const Case spec{.subject = user_subject(named_prime("p256"), {}, ""), .method = "auto"};
  EXPECT_TRUE(open().parameters(spec).system().automatic);
  EXPECT_TRUE(files().empty());
}

TEST_F(Cache, AutoSharesTheSystemOfItsMethod) {
  Case spec = red64(256);
  spec.method = "auto";
  const Parameters automatic = open().parameters(spec);
  EXPECT_TRUE(automatic.system().automatic);
  spec.method = to_string(automatic.method());
  EXPECT_FALSE(open().parameters(spec).system().automatic);
  EXPECT_EQ(files().size(), 2);
}

}  // namespace
}  // namespace pmns::bench
