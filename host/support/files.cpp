#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <cerrno>
#include <system_error>

#include "support/digest.hpp"
#include "support/error.hpp"

namespace assize {
namespace {
constexpr std::size_t piece_bytes = std::size_t{128} << 10;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

void throw_file_error(const fs::path& path, std::string_view action) {
  throw SetupError({path.string()},
                   fmt::format("cannot {}: {}", action, std::generic_category().message(errno)));
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

InputFile::InputFile(fs::path path)
    : path_(std::move(path)), file_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC)), buffer_(piece_bytes, '\0') {
  if (!file_) throw_file_error(path_, "read the file");
}

std::string_view InputFile::read() {
  const ssize_t size = TEMP_FAILURE_RETRY(::read(file_.get(), buffer_.data(), buffer_.size()));
  if (size < 0) throw_file_error(path_, "read the file");
  return {buffer_.data(), static_cast<std::size_t>(size)};
}

OutputFile::OutputFile(fs::path path)
    : path_(std::move(path)), draft_(path_.parent_path() / (".draft-" + random_hex(6))) {
  make_folders(path_.parent_path());
  file_ = Descriptor(::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file_) throw_file_error(path_, "write the file");
}

OutputFile::~OutputFile() {
  if (file_) ::unlink(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() > piece_bytes) flush();
  if (bytes.size() <= piece_bytes) {
    buffer_ += bytes;
  } else if (!write_all(file_.get(), bytes)) {
    throw_file_error(path_, "write the file");
  }
}

void OutputFile::flush() {
  if (!write_all(file_.get(), buffer_)) throw_file_error(path_, "write the file");
  buffer_.clear();
}

void OutputFile::commit(Sync sync) {
  flush();
  if ((sync == Sync::durable && ::fdatasync(file_.get()) != 0) ||
      ::rename(draft_.c_str(), path_.c_str()) != 0) {
    throw_file_error(path_, "write the file");
  }
  file_ = Descriptor();
}

bool present(const fs::path& path) { return ::access(path.c_str(), F_OK) == 0; }

void make_folders(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (error) throw SetupError({folder.string()}, "cannot make the folder: " + error.message());
}

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  InputFile file(path);
  std::string content;
  for (std::string_view piece = file.read(); !piece.empty(); piece = file.read()) {
    if (piece.size() > max_bytes - content.size()) {
      throw SetupError({path.string()}, fmt::format("the file is over the limit of {} MB", max_bytes >> 20));
    }
    content += piece;
  }
  return content;
}

void write_file(const fs::path& path, std::string_view content, OutputFile::Sync sync) {
  OutputFile file(path);
  file.write(content);
  file.commit(sync);
}

std::optional<fs::path> path_within(const fs::path& folder, const fs::path& path) {
  std::error_code error;
  fs::path relative = fs::relative(path, folder, error);
  if (error || relative.empty() || *relative.begin() == "..") return std::nullopt;
  return relative;
}

void print(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text) && errno != EPIPE) throw_file_error("standard output", "write");
}

}  // namespace assize
