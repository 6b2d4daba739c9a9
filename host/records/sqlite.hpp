// As much of SQLite as the store needs, with ownership and errors in C++ terms.
#pragma once

#include <sqlite3.h>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string_view>

namespace assize::sqlite {

class Error : public std::runtime_error {
 public:
  Error(int code, const char* message) : std::runtime_error(message), code_(code) {}

  // Our statements are fixed, so a plain error or a broken constraint means that the tables are not ours.
  bool is_damage() const {
    return code_ == SQLITE_CORRUPT || code_ == SQLITE_NOTADB || code_ == SQLITE_ERROR ||
           code_ == SQLITE_CONSTRAINT || code_ == SQLITE_TOOBIG;
  }

 private:
  int code_;  // a primary code, since extended ones are never turned on
};

inline void check(sqlite3* database, int code) {
  if (code != SQLITE_OK) throw Error(code, sqlite3_errmsg(database));
}

class Database {
 public:
  // Without a file, it is a private one that ends with this object.
  explicit Database(const std::filesystem::path& file = {}) {
    constexpr int busy_milliseconds = 60000;
    // Counting its memory would take a lock for each allocation.
    [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    sqlite3* opened = nullptr;
    // An absolute path cannot be taken for a URI or for ":memory:".
    const int code =
        sqlite3_open_v2(file.empty() ? "" : std::filesystem::absolute(file).c_str(), &opened,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    handle_.reset(opened);
    check(opened, code);
    if (sqlite3_db_readonly(opened, "main") == 1) throw Error(SQLITE_READONLY, "the file is read-only");
    sqlite3_busy_timeout(opened, busy_milliseconds);
  }

  void execute(const char* sql) { check(handle(), sqlite3_exec(handle(), sql, nullptr, nullptr, nullptr)); }
  bool in_transaction() const { return sqlite3_get_autocommit(handle()) == 0; }
  sqlite3* handle() const { return handle_.get(); }

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close};
};

class Statement {
 public:
  Statement(Database& database, const char* sql) : database_(database.handle()) {
    sqlite3_stmt* prepared = nullptr;
    check(database_, sqlite3_prepare_v2(database_, sql, -1, &prepared, nullptr));
    handle_.reset(prepared);
  }

  // Starts again with these parameters. Texts must outlive the steps.
  Statement& with(const auto&... values) {
    sqlite3_reset(handle_.get());
    [[maybe_unused]] int index = 0;
    (check(database_, bind(++index, values)), ...);
    return *this;
  }

  // True when there is a row to read.
  bool step() {
    const int code = sqlite3_step(handle_.get());
    if (code != SQLITE_ROW && code != SQLITE_DONE) check(database_, code);
    return code == SQLITE_ROW;
  }

  std::int64_t integer(int column) const { return sqlite3_column_int64(handle_.get(), column); }
  std::string_view text(int column) const {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
  }

 private:
  int bind(int index, std::int64_t value) { return sqlite3_bind_int64(handle_.get(), index, value); }
  int bind(int index, std::string_view value) {
    return sqlite3_bind_text64(handle_.get(), index, value.empty() ? "" : &value.front(), value.size(),
                               SQLITE_STATIC, SQLITE_UTF8);
  }

  sqlite3* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_{nullptr, sqlite3_finalize};
};

}  // namespace assize::sqlite
