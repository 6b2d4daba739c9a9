// SHA-256 and secure randomness.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace assize {

struct Digest {
  std::array<char, 32> bytes{};

  std::string_view view() const { return {bytes.data(), bytes.size()}; }
  std::string hex() const;
  std::uint64_t prefix() const;  // the first eight bytes, the same on every platform
  bool operator==(const Digest&) const = default;
};

class Hasher {
 public:
  Hasher();

  Hasher& bytes(std::string_view data);

  // Adds both with their lengths, so that no two lists of fields hash alike.
  Hasher& field(std::string_view label, std::string_view value);

  Digest finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

Digest sha256(std::string_view data);
Digest sha256_of_file(const std::string& path);

std::string random_hex(std::size_t bytes);
std::uint64_t random_seed();

}  // namespace assize
