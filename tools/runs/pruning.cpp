#include "runs/pruning.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "records/sqlite.hpp"
#include "records/store.hpp"
#include "support/error.hpp"

namespace assize {

Pruned prune_store(const fs::path& file, std::size_t days, Observer& observer) {
  Store store(file, observer);  // refuses a file that is not a store of this format
  try {
    sqlite::Database database(file);
    sqlite::Statement(database, "DELETE FROM replies WHERE used_on_day <= strftime('%s') / 86400 - ?")
        .with(static_cast<std::int64_t>(std::min<std::size_t>(days, INT64_MAX)))
        .step();
    const auto removed = static_cast<std::size_t>(sqlite3_changes64(database.handle()));
    if (removed > 0) database.execute("VACUUM");
    sqlite::Statement left(database, "SELECT count(*) FROM replies");
    left.step();
    return {removed, static_cast<std::size_t>(left.integer(0))};
  } catch (const sqlite::Error& error) {
    if (!error.is_damage())
      throw SetupError({file.string()}, fmt::format("cannot prune the evidence store: {}.", error.what()));
    store.set_aside(error.what());
    return {};
  }
}

}  // namespace assize
