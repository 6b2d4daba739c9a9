#include "support/digest.hpp"

#include <endian.h>
#include <openssl/evp.h>
#include <unistd.h>
#include <cstring>
#include <stdexcept>

#include "support/files.hpp"

namespace assize {
namespace {

void require(bool succeeded, const char* what) {
  if (!succeeded) throw std::runtime_error(std::string("the system cannot provide ") + what);
}

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  hex.reserve(2 * bytes.size());
  for (const unsigned char byte : bytes) hex += {digits[byte >> 4], digits[byte & 15]};
  return hex;
}

}  // namespace

std::string Digest::hex() const { return to_hex(view()); }

std::uint64_t Digest::prefix() const {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes.data(), sizeof word);
  return be64toh(word);
}

Hasher::Hasher() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  // Looking the algorithm up costs more than hashing a case.
  static const EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  require(context_ && EVP_DigestInit_ex(context_.get(), algorithm, nullptr) == 1,
          "SHA-256. Check that openssl.cnf, or OPENSSL_CONF, asks only for providers that OpenSSL has");
}

Hasher& Hasher::bytes(std::string_view data) {
  require(EVP_DigestUpdate(context_.get(), data.data(), data.size()) == 1, "SHA-256");
  return *this;
}

Hasher& Hasher::field(std::string_view label, std::string_view value) {
  const std::array<std::uint64_t, 2> lengths{htole64(label.size()), htole64(value.size())};
  return bytes({reinterpret_cast<const char*>(lengths.data()), sizeof lengths}).bytes(label).bytes(value);
}

Digest Hasher::finish() {
  Digest digest;
  auto* out = reinterpret_cast<unsigned char*>(digest.bytes.data());
  require(EVP_DigestFinal_ex(context_.get(), out, nullptr) == 1, "SHA-256");
  return digest;
}

Digest sha256(std::string_view data) { return Hasher().bytes(data).finish(); }

Digest sha256_of_file(const std::string& path) {
  InputFile file(path);
  Hasher hasher;
  for (std::string_view piece = file.read(); !piece.empty(); piece = file.read()) hasher.bytes(piece);
  return hasher.finish();
}

std::string random_hex(std::size_t bytes) {
  thread_local std::array<char, 256> pool;  // each prompt takes some, which should not cost a system call
  thread_local std::size_t left = 0;
  if (left < bytes) {
    require(bytes <= pool.size() && getentropy(pool.data(), pool.size()) == 0, "random bytes");
    left = pool.size();
  }
  left -= bytes;
  return to_hex({pool.data() + left, bytes});
}

std::uint64_t random_seed() {
  std::uint64_t seed = 0;
  require(getentropy(&seed, sizeof seed) == 0, "random bytes");
  return seed;
}

}  // namespace assize
