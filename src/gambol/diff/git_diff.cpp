#include <fmt/core.h>

#include "gambol/core/files.h"
#include "gambol/diff/detail/git_drivers.h"
#include "gambol/diff/detail/listing.h"
#include "gambol/diff/detail/repository.h"
#include "gambol/diff/detail/words.h"
#include "gambol/diff/git.h"
#include "gambol/diff/git_history.h"

namespace gambol {
namespace {

namespace fs = std::filesystem;
using detail::Checkout;
using detail::is_model;
using detail::Repository;

constexpr std::string_view kNoFile = "/dev/null";

void require_driver_words(const std::vector<std::string>& words) {
  if (words.size() < 7 || words.size() > 9)
    throw Error(fmt::format("git gives a diff driver 7 or 9 arguments, and here are {}", words.size()),
                "use `gambol diff`, or `git diff` after `gambol git-setup`");
}

/// git writes zeros for a file in the working folder.
std::string blob_in(const std::string& word) { return word.find_first_not_of('0') == std::string::npos ? "" : word; }

/// One side of a diff, as git hands it to a driver.
struct Side {
  std::string path;
  std::string blob;                     ///< Empty for a file in the working folder.
  std::optional<std::string> bytes;     ///< Nothing for a file that was added or deleted.
  std::optional<std::string> revision;  ///< Where its side files are.

  [[nodiscard]] bool has_company() const {
    return bytes && (!is_model(path) || !detail::buffer_paths(*bytes, path).empty());
  }
};

/// git does not tell a driver which commits it compares, so they are found from the file's content.
std::optional<std::string> revision_holding(const Repository& repository, const Side& side,
                                            const std::vector<std::string>& likely) {
  if (side.blob.empty()) return "";
  for (const std::string& revision : likely)
    if (repository.blob(revision, side.path) == side.blob) return revision;
  for (const auto& [commit, path] : repository.origins(side.blob))
    if (path == side.path) return commit;
  return repository.blob(":0", side.path) == side.blob ? std::optional<std::string>(":0") : std::nullopt;
}

/// The side as a file that loads. For a glTF's data file, that is the .gltf that names it.
std::unique_ptr<Checkout> check_out(const Repository& repository, const Side& side) {
  if (!side.bytes) return nullptr;
  if (is_model(side.path)) {
    auto checkout = std::make_unique<Checkout>(side.path, *side.bytes);
    if (side.revision) checkout->add_side_files(repository, *side.revision);
    return checkout;
  }
  const auto owner = side.revision ? detail::owner_of(repository, *side.revision, side.path) : std::nullopt;
  auto checkout = std::make_unique<Checkout>(owner.value_or(side.path),
                                             owner ? *repository.read(*side.revision, *owner) : *side.bytes);
  if (owner) checkout->add_side_files(repository, *side.revision);
  write_file(checkout->place_of(side.path), *side.bytes);
  return checkout;
}

fs::path file_of(const std::unique_ptr<Checkout>& checkout) { return checkout ? checkout->file() : fs::path(); }

std::string trouble_words(const Error& error) { return detail::printable_words(error.cause() + "; " + error.remedy()); }

std::string source_words(const std::string& revision) {
  if (revision.empty()) return "the working folder";
  return revision == ":0" ? "the index" : revision.substr(0, 10) + (revision.ends_with('^') ? "^" : "");
}

std::string account_of(const std::vector<std::string>& words, const AccountOptions& options) {
  const Repository repository(".");
  const auto side_at = [&](std::size_t first, const std::string& path) {
    Side side{.path = path, .blob = blob_in(words[first + 1])};
    if (words[first] != kNoFile) side.bytes = repository.resolved(read_file(words[first]), path);
    return side;
  };
  Side before = side_at(1, words[0]), after = side_at(4, words.size() > 7 ? words[7] : words[0]);
  if (before.bytes == after.bytes) return "its content is the same\n";
  std::string sources;
  if (after.has_company()) after.revision = revision_holding(repository, after, {});
  if (before.has_company()) {
    const std::string later = after.revision.value_or("");
    before.revision = revision_holding(repository, before, {later.empty() ? ":0" : later + "^", "HEAD"});
  }
  if (before.revision && after.revision)
    sources = fmt::format("note: read with the other files of {} and of {}\n", source_words(*before.revision),
                          source_words(*after.revision));
  const auto early = check_out(repository, before), late = check_out(repository, after);
  return account(compare_files(file_of(early), file_of(late)), options) + sources;
}

/// The listing of a file that git has put under a temporary name.
std::string listing_of(const fs::path& file, std::string bytes) {
  // git's name is some letters, an underscore and the file's own name. Only the extension is needed.
  Side side{.path = "clip" + file.extension().string(), .bytes = std::move(bytes)};
  if (!detail::is_lfs_pointer(*side.bytes) && !side.has_company())
    return detail::listing(load(Checkout(side.path, *side.bytes).file()));
  const Repository repository(".");
  side.bytes = repository.resolved(std::move(*side.bytes), side.path);
  if (side.has_company() && file.is_relative()) {
    side.path = file.generic_string();
    side.revision = "";
  } else if (side.has_company()) {
    for (const std::string& filters : {std::string("--no-filters"), "--path=" + side.path}) {
      const auto origins =
          repository.origins(repository.ask({"hash-object", "--stdin", filters}, *side.bytes).value_or("0"));
      if (origins.empty()) continue;
      side.path = origins[0].path;
      side.revision = origins[0].commit;
      break;
    }
  }
  return detail::listing(load(check_out(repository, side)->file()));
}

}  // namespace

bool is_git_revision(const std::string& name, const fs::path& file) {
  try {
    return Repository(file.parent_path()).commit(name).has_value();
  } catch (const Error&) {
    return false;
  }
}

Comparison compare_revisions(const std::string& before, const std::string& after, const fs::path& file,
                             const CompareOptions& options, const LoadOptions& reading, const Monitor& monitor) {
  const GitRevision early({file, before}), late({file, after});
  if (early.file().empty() && late.file().empty())
    throw Error({file}, "neither revision has this file", "check its name and folder");
  return load_revisions(early, late, options, reading, monitor).comparison;
}

std::array<FileAtRevision, 2> detail::git_diff_sides(std::vector<std::string> words) {
  const Repository repository(".");
  if (words.size() == 3) {
    const std::string path = words[2];
    const auto blob_of = [&](const std::string& file) {
      if (file == path || file == kNoFile) return std::string("0");
      return repository.ask({"hash-object", "--path=" + path, "--", file}).value_or("unknown");
    };
    words = {path, words[0], blob_of(words[0]), "", words[1], blob_of(words[1]), ""};
  }
  require_driver_words(words);
  const auto find = [&](std::size_t first, const std::string& path, const std::vector<std::string>& likely) {
    if (words[first] == kNoFile) return FileAtRevision();
    const auto revision = revision_holding(repository, {path, blob_in(words[first + 1])}, likely);
    if (!revision)
      throw Error({path}, "no commit holds the content that git is comparing", "use `gambol diff A B --html OUT`");
    const auto model = is_model(path) ? path : detail::owner_of(repository, *revision, path);
    if (!model) throw Error({path}, "no .gltf names this file", "compare it with another tool");
    return FileAtRevision{repository.top() / *model, repository.commit(*revision).value_or(*revision)};
  };
  const FileAtRevision after = find(4, words[words.size() > 7 ? 7 : 0], {});
  return {find(1, words[0], {after.revision.empty() ? "HEAD" : after.revision + "^", "HEAD", ":0"}), after};
}

std::string detail::git_diff(const std::vector<std::string>& words, const AccountOptions& options) {
  if (words.size() == 1) return detail::printable_words(words[0]) + " is not merged yet\n";
  require_driver_words(words);
  std::string heading =
      detail::printable_words(fmt::format("diff --gambol a/{} b/{}", words[0], words[words.size() > 7 ? 7 : 0]));
  heading = options.colour ? "\033[1m" + heading + "\033[0m\n" : heading + '\n';
  if (words[1] == kNoFile) heading += "new file\n";
  if (words[4] == kNoFile) heading += "deleted file\n";
  try {
    return heading + account_of(words, options);
  } catch (const Error& error) {
    return heading + "differs, and cannot be read: " + trouble_words(error) + '\n';
  }
}

std::string detail::git_text(const fs::path& file) {
  std::string bytes = read_file(file);
  const std::string last_line = detail::content_line(bytes);
  try {
    return listing_of(file, std::move(bytes)) + last_line;
  } catch (const Error& error) {
    return "cannot be read: " + trouble_words(error) + '\n' + last_line;
  }
}

}  // namespace gambol
