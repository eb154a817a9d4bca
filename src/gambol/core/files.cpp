#include "gambol/core/files.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <random>
#include <system_error>
#include <utility>

#include "gambol/core/detail/fence.h"
#include "gambol/core/detail/file_hooks.h"
#include "gambol/core/detail/limits.h"
#include "gambol/core/error.h"
#include "gambol/core/pattern.h"
#include "gambol/core/text.h"

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace gambol {
namespace {

namespace fs = std::filesystem;

std::string last_failure() { return std::generic_category().message(errno); }

void add_matches(const fs::path& folder, const fs::path& part, std::vector<fs::path>& found) {
  std::error_code ignored;
  if (fs::exists(folder / part, ignored)) return found.push_back(folder / part);
  detail::require_inside_fence(folder);
  if (part == "**") found.push_back(folder);
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    const fs::path name = entry.path().filename();
    const bool hidden = name.string().starts_with('.') && !part.string().starts_with('.');
    if (hidden || !matches_pattern(part.string(), name.string())) continue;
    if (part != "**")
      found.push_back(folder / name);
    else if (entry.is_directory(ignored) && !entry.is_symlink(ignored))
      add_matches(folder / name, part, found);
  }
}

}  // namespace

std::string extension_of(const fs::path& file) { return lower_case(file.extension().string()); }

std::string read_file(const fs::path& file) {
  detail::require_inside_fence(file);
  std::error_code failure;
  if (fs::is_directory(file, failure)) throw Error({file}, "this is a folder", "name a file in it");
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.string().c_str(), "rb"), std::fclose);
  if (!stream) throw Error({file}, "cannot be opened: " + last_failure(), "check the path and its permissions");
  detail::FileHooks::note_read(file);
  const std::uintmax_t size = fs::file_size(file, failure);
  const auto require_within_limit = [&](std::uintmax_t length) {
    if (length > detail::kLargestFile) throw Error({file}, "it is larger than 4 GiB, which is the limit", "split it");
  };
  require_within_limit(failure ? 0 : size);
  std::string bytes(failure ? 0 : size, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stream.get()));
  // A pipe has no size.
  for (std::array<char, 16384> block; !std::feof(stream.get()) && !std::ferror(stream.get());) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), stream.get()));
    require_within_limit(bytes.size());
  }
  if (std::ferror(stream.get())) throw Error({file}, "cannot be read: " + last_failure(), "check the disk");
  return bytes;
}

AtomicFile::AtomicFile(const fs::path& file) : file_(file) {
  detail::require_inside_fence(file);
  std::error_code failure;
  if (fs::is_symlink(file, failure)) file_ = fs::weakly_canonical(file, failure);  // Write through, as editors do.
  if (fs::exists(file_, failure) && !fs::is_regular_file(file_, failure))
    throw Error({file}, "this is a folder or device", "name a file to write");
  if (file_.has_parent_path()) fs::create_directories(file_.parent_path(), failure);
  draft_ = file_.parent_path() / (".gambol-" + std::to_string(std::random_device()()) + file_.extension().string());
  stream_ = std::fopen(draft_.string().c_str(), "wbx");
  if (stream_ == nullptr) fail(last_failure());
}

AtomicFile::~AtomicFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  std::error_code ignored;
  fs::remove(draft_, ignored);
}

void AtomicFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) fail(last_failure());
}

void AtomicFile::commit() {
  if (std::fflush(stream_) != 0) fail(last_failure());
#if __has_include(<unistd.h>)
  if (fsync(fileno(stream_)) != 0 && errno != EINVAL) fail(last_failure());
#endif
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) fail(last_failure());
  std::error_code failure;
  if (const auto old = fs::status(file_, failure); fs::exists(old)) fs::permissions(draft_, old.permissions(), failure);
  fs::rename(draft_, file_, failure);
  if (failure) fail(failure.message());
}

void AtomicFile::fail(const std::string& reason) const {
  throw Error({file_}, "cannot be written: " + reason, "check the folder's permissions and free space");
}

void write_file(const fs::path& file, std::string_view bytes) {
  AtomicFile output(file);
  output.write(bytes);
  output.commit();
}

std::vector<fs::path> find_files(const fs::path& pattern) {
  detail::require_inside_fence(pattern);
  std::vector<fs::path> found = {fs::path()};
  for (const fs::path& part : pattern)
    for (const fs::path& folder : std::exchange(found, {})) add_matches(folder, part, found);
  std::ranges::sort(found);
  return found;
}

}  // namespace gambol
