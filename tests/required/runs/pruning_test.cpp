#include "runs/pruning.hpp"

#include "catch.hpp"
#include "records/sqlite.hpp"
#include "records/store.hpp"
#include "scratch.hpp"

using namespace assize;

namespace {

struct FilledStore {
  explicit FilledStore(int count) {
    Store store(file, silent);
    for (int i = 0; i < count; ++i) store.add(sha256(std::to_string(i)), {"model", {std::string(100, '.')}});
    store.commit();
  }

  bool use(int number) {
    Store store(file, silent);
    const bool found = store.find(sha256(std::to_string(number)), {}).has_value();
    store.commit();
    return found;
  }

  Pruned prune(std::size_t days) { return prune_store(file, days, silent); }

  Scratch scratch;
  Observer silent;
  fs::path file = scratch.root() / "evidence.db";
};

}  // namespace

TEST_CASE("no number of days is so large that pruning drops something") {
  FilledStore store(3);
  for (const std::size_t days : {SIZE_MAX, SIZE_MAX / 2, SIZE_MAX / 2 + 1, std::size_t{1} << 32})
    CHECK(store.prune(days).kept == 3);
}

TEST_CASE("pruning keeps what was used lately") {
  FilledStore store(3);
  sqlite::Database(store.file).execute("UPDATE replies SET used_on_day = used_on_day - 40");
  REQUIRE(store.use(1));
  const Pruned pruned = store.prune(30);
  CHECK(pruned.removed == 2);
  CHECK(pruned.kept == 1);
  CHECK(store.use(1));
}

TEST_CASE("pruning gives the space back") {
  FilledStore store(1000);
  const std::uintmax_t before = fs::file_size(store.file);
  CHECK(store.prune(0).removed == 1000);
  CHECK(fs::file_size(store.file) < before / 10);
}

TEST_CASE("damage that only pruning meets sets the store aside") {
  FilledStore store(1000);
  const std::string content = read_file(store.file);
  write_file(store.file, content.substr(0, content.size() / 2).append(content.size() / 2, 'x'));
  CHECK(store.prune(30).kept == 0);
  CHECK(present(store.file.string() + ".damaged"));
  CHECK_FALSE(store.use(1));
}
