#include "tool/bundle.hpp"

#include <random>

#include "catch.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

using namespace assize;
using namespace assize::tool;

namespace {

const Manifest manifest{"acme", "1.2", "linux-x86_64", 1, std::string(64, 'a')};
const Bundle bundle{write_manifest(manifest), "a signature", std::string(700, 'L')};

std::optional<Bundle> read_or_refuse(std::string_view bytes) {
  try {
    return read_bundle(bytes);
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

}  // namespace

TEST_CASE("a bundle and its manifest read back as they were written") {
  CHECK(read_bundle(write_bundle(bundle)) == bundle);
  CHECK(read_manifest(bundle.manifest) == manifest);
}

TEST_CASE("a bundle that is cut at any byte is refused, unless only its closing zeros are lost") {
  const std::string whole = write_bundle(bundle);
  const std::size_t content_end = whole.rfind('L') + 1;
  for (std::size_t size = 0; size < whole.size(); ++size) {
    const std::optional<Bundle> read = read_or_refuse(whole.substr(0, size));
    if (read) REQUIRE((size >= content_end && *read == bundle));
  }
}

TEST_CASE("a damaged byte is refused, or stays one damaged byte for the digest and signature to find") {
  const std::string whole = write_bundle(bundle);
  std::mt19937 random(7);
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string damaged = whole;
    damaged[random() % damaged.size()] = static_cast<char>(random());
    const std::optional<Bundle> read = read_or_refuse(damaged);
    refused += read ? 0 : 1;
    if (read) REQUIRE(read->library.size() == bundle.library.size());
  }
  CHECK(refused > 0);
}

TEST_CASE("a manifest that cannot be used is refused with its cause") {
  const auto [from, to, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"\"format\": 1", "\"format\": 2", "upgrade Assize"},
      {"acme", "../acme", "cannot be an adapter's"},
      {"\"sha256\"", "\"sha1\"", "sha256"},
      {"}", "", "damaged"},
  }));
  CHECK_THROWS_WITH(read_manifest(replace_all(bundle.manifest, from, to)), ContainsSubstring(cause));
}
