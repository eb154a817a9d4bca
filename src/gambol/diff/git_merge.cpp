#include <fmt/core.h>

#include <cstdlib>

#include "gambol/core/files.h"
#include "gambol/core/text.h"
#include "gambol/diff/detail/git_drivers.h"
#include "gambol/diff/detail/repository.h"
#include "gambol/diff/git.h"
#include "gambol/diff/merge.h"

#ifndef _WIN32
extern "C" char** environ;  // On Windows, <cstdlib> declares it.
#endif

namespace gambol {
namespace {

namespace fs = std::filesystem;
using detail::Checkout;
using detail::GitMerge;
using detail::Repository;

/// Base, ours, theirs.
template <class T>
using Three = std::array<T, 3>;
constexpr std::size_t kBase = 0, kOurSide = 1, kTheirSide = 2;
using Checkouts = Three<std::unique_ptr<Checkout>>;

/// The commits that git may be bringing in, each with its base. It tells a driver neither.
std::vector<std::pair<std::string, std::string>> incoming(const Repository& repository) {
  std::vector<std::pair<std::string, std::string>> found;
  const auto merging = [&](const std::string& commit) {
    found.emplace_back(repository.ask({"merge-base", "HEAD", commit}).value_or(commit), commit);
  };
  constexpr std::string_view kMergeHead = "GITHEAD_";
  for (char* const* entry = environ; *entry != nullptr; ++entry)
    if (const std::string_view text = *entry; text.starts_with(kMergeHead))
      merging(std::string(text.substr(kMergeHead.size(), text.find('=') - kMergeHead.size())));
  const auto exists = [&](const char* name) { return repository.ask({"rev-parse", "--verify", "--quiet", name}); };
  if (const auto commit = exists("MERGE_HEAD")) merging(*commit);
  for (const char* name : {"CHERRY_PICK_HEAD", "REBASE_HEAD"})
    if (const auto commit = exists(name)) found.emplace_back(*commit + "^", *commit);
  return found;
}

/// The .gltf that `path` is or belongs to in one revision.
std::string gltf_of(const Repository& repository, const std::string& revision, const std::string& path) {
  if (detail::is_model(path)) return path;
  const std::optional<std::string> owner = detail::owner_of(repository, revision, path);
  if (!owner) throw Error({path}, "no .gltf names this file", "keep one side with `git checkout --ours` or `--theirs`");
  return *owner;
}

/// The commits whose other files belong with these three contents of `path`.
Three<std::string> find_revisions(const Repository& repository, const std::string& path,
                                  const Three<std::string>& blobs) {
  const auto holds = [&](const std::string& revision, std::size_t side) {
    return repository.blob(revision, path).value_or("") == blobs[side];
  };
  if (holds("HEAD", kOurSide)) {
    for (const auto& [base, theirs] : incoming(repository))
      if (holds(base, kBase) && holds(theirs, kTheirSide)) return {base, "HEAD", theirs};
    // A commit that is being picked is found by what it did. Copies of it serve as well, if they are true copies.
    std::map<std::string, std::string> commits;
    for (const auto& [commit, name] : repository.origins(blobs[kTheirSide])) {
      if (name != path || !holds(commit + "^", kBase)) continue;
      const std::string gltf = gltf_of(repository, commit, path);
      std::string contents;
      std::vector<std::string> company = detail::buffer_paths(*repository.read(commit, gltf), gltf);
      company.push_back(gltf);
      for (const std::string& file : company)
        contents += repository.blob(commit, file).value_or("") + repository.blob(commit + "^", file).value_or("");
      commits.emplace(contents, commit);
    }
    if (commits.size() == 1) return {commits.begin()->second + "^", "HEAD", commits.begin()->second};
  }
  throw Error({path}, "git does not show which revisions of its other files go with it",
              "run `gambol merge` on it now that git has stopped");
}

/// One file in three revisions, as the .gltf that names it if it is a data file.
class Stages {
 public:
  /// `stored` is as git keeps it, and empty for a base that does not exist.
  Stages(const Repository& repository, const std::string& path, const Three<std::string>& stored) : model_(path) {
    for (std::size_t side = 0; side < 3; ++side) bytes_[side] = repository.resolved(stored[side], path);
    const auto names_files = [&](const std::string& bytes) { return !detail::buffer_paths(bytes, path).empty(); };
    if (!detail::is_model(path) || std::ranges::any_of(bytes_, names_files)) {
      Three<std::string> blobs;
      for (std::size_t side = 0; side < 3; ++side)
        if (!stored[side].empty())
          blobs[side] = repository.ask({"hash-object", "--stdin", "--no-filters"}, stored[side]).value_or("");
      revisions_ = find_revisions(repository, path, blobs);
      model_ = gltf_of(repository, "HEAD", path);
    }
    for (std::size_t side = 0; side < 3; ++side) {
      models_[side] = model_ == path ? bytes_[side] : repository.read((*revisions_)[side], model_).value_or("");
      checkouts_[side] = std::make_unique<Checkout>(model_, models_[side]);
      if (revisions_) checkouts_[side]->add_side_files(repository, (*revisions_)[side]);
    }
  }

  [[nodiscard]] const std::string& model() const { return model_; }
  [[nodiscard]] const Three<std::string>& bytes() const { return bytes_; }
  [[nodiscard]] const Three<std::string>& models() const { return models_; }
  [[nodiscard]] const Checkout& operator[](std::size_t side) const { return *checkouts_[side]; }

 private:
  std::string model_;
  std::optional<Three<std::string>> revisions_;
  Three<std::string> bytes_, models_;
  Checkouts checkouts_;
};

/// Each four bytes from the side that changed them, or nothing where both did or a length changed.
std::optional<std::string> merge_numbers(const Three<std::string>& bytes) {
  const auto& [base, ours, theirs] = bytes;
  if (ours.size() != base.size() || theirs.size() != base.size()) return std::nullopt;
  std::string merged = ours;
  for (std::size_t at = 0; at < base.size(); at += 4) {
    const auto same = [at](const std::string& a, const std::string& b) { return a.compare(at, 4, b, at, 4) == 0; };
    if (same(theirs, base) || same(theirs, ours)) continue;
    if (!same(ours, base)) return std::nullopt;
    merged.replace(at, 4, theirs, at, 4);
  }
  return merged;
}

class Driver {
 public:
  Driver(const Three<fs::path>& files, const std::string& path, const Monitor& monitor)
      : repository_("."),
        output_(files[kOurSide]),
        path_(path),
        monitor_{.should_stop = monitor.should_stop},
        stored_{read_file(files[kBase]), read_file(files[kOurSide]), read_file(files[kTheirSide])},
        stages_(repository_, path, stored_) {}

  GitMerge run() {
    const auto& [base, ours, theirs] = stages_.models();
    const bool is_data = stages_.model() != path_;
    if (is_data && ours != base && theirs != base && ours != theirs)
      return {true,
              {fmt::format("{} is merged with {}, which holds its own data from now on", path_, stages_.model())}};
    Merge merge(stages_[kBase].file(), stages_[kOurSide].file(), stages_[kTheirSide].file(), {.self_contained = true},
                monitor_);
    const fs::path merged = stages_[kOurSide].file();
    merge.save(merged, monitor_);
    GitMerge result{.clean = merge.unsettled() == 0};
    for (int number = 1; const Conflict& conflict : merge.conflicts())
      result.messages.push_back(fmt::format("{}: conflict {}: {}", stages_.model(), number++, describe(conflict)));
    const std::optional<std::string> bytes = is_data ? merged_data(merged) : read_file(merged);
    if (bytes) store(*bytes);
    if (!bytes && result.clean) {
      result.clean = false;
      result.messages.push_back(fmt::format(
          "{0}: the edits combine, but not within this file alone; run `gambol merge \"{0}\"`, then `git add`", path_));
    } else if (!result.clean) {
      result.messages.push_back(
          fmt::format("{0} has ours where they conflict; settle them with `gambol merge \"{0}\" --theirs 1`, "
                      "--ours, --mix or --prefer, then `git add`",
                      path_));
    }
    return result;
  }

 private:
  /// git takes the .gltf from whichever side changed it, so the data must keep its layout. It counts only if it
  /// then gives what the true merge gives.
  [[nodiscard]] std::optional<std::string> merged_data(const fs::path& truth) const {
    std::optional<std::string> bytes = merge_numbers(stages_.bytes());
    if (!bytes) return std::nullopt;
    const Checkout& trial = stages_[kTheirSide];
    if (stages_.models()[kTheirSide] == stages_.models()[kBase]) write_file(trial.file(), stages_.models()[kOurSide]);
    write_file(trial.place_of(path_), *bytes);
    try {
      return compare_files(truth, trial.file()).equivalent() ? bytes : std::nullopt;
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  /// git stores a driver's result as it is, with no filter.
  void store(const std::string& bytes) const {
    const bool in_lfs = repository_.ask({"check-attr", "filter", "--", path_}).value_or("").ends_with(": lfs") ||
                        detail::is_lfs_pointer(stored_[kOurSide]);
    write_file(output_, in_lfs ? repository_.run({"lfs", "clean", "--", path_}, bytes) : bytes);
  }

  Repository repository_;
  fs::path output_;
  std::string path_;
  Monitor monitor_;
  Three<std::string> stored_;
  Stages stages_;
};

}  // namespace

GitMerge detail::git_merge(const fs::path& base, const fs::path& ours, const fs::path& theirs, const std::string& path,
                           const Monitor& monitor) {
  try {
    return Driver({base, ours, theirs}, path, monitor).run();
  } catch (const Error& error) {
    return {false, {fmt::format("{} is left as ours: {}; {}", path, error.cause(), error.remedy())}};
  }
}

GitConflict::GitConflict(const fs::path& file) {
  const Repository repository(file.parent_path());
  const std::string path = repository.path_of(file);
  Three<std::string> stored;
  for (std::size_t side = 0; side < 3; ++side)
    if (const auto blob = repository.blob(fmt::format(":{}", side + 1), path))
      stored[side] = repository.run({"cat-file", "blob", *blob});
  if (stored[kOurSide].empty() || stored[kTheirSide].empty())
    throw Error({file}, "git holds no conflict between two edits of it", "name three files: BASE OURS THEIRS -o OUT");
  const auto stages = std::make_shared<Stages>(repository, path, stored);
  base = (*stages)[kBase].file();
  ours = (*stages)[kOurSide].file();
  theirs = (*stages)[kTheirSide].file();
  output = repository.top() / stages->model();
  folders_ = stages;
}

}  // namespace gambol
