#include "gambol/core/detail/file_hooks.h"
#include "gambol/core/files.h"
#include "gambol/shot/detail/parcel.h"
#include "gambol/shot/shot_text.h"

namespace gambol::detail {
namespace {

namespace fs = std::filesystem;

/// Where a file goes below the receiver's folder. Files that are beside each other stay so, whatever links lead there.
std::string place_in_parcel(const fs::path& file) {
  std::error_code ignored;
  const fs::path folder = fs::weakly_canonical(fs::absolute(file, ignored).parent_path(), ignored);
  return (folder / file.filename()).lexically_normal().relative_path().generic_string();
}

fs::path unpacked_at(const fs::path& folder, const std::string& place) {
  const fs::path below = fs::path(place).lexically_normal().relative_path();
  ByteReader::need(below.empty() || *below.begin() != "..");
  return folder / below;
}

/// Reads what a solve would. A model may name further files, so it has to be loaded.
void read_files_of(const Shot& shot, const Monitor& monitor) {
  std::set<fs::path> models, plain = {shot.file};
  const auto add_mesh = [&](const MeshParts* mesh) {
    if (mesh != nullptr) models.insert(mesh->file);
  };
  add_mesh(shot.ground ? &*shot.ground : nullptr);
  for (const MeshParts& mesh : shot.scenery) add_mesh(&mesh);
  for (const Obstacle& obstacle : shot.obstacles) add_mesh(obstacle.mesh ? &*obstacle.mesh : nullptr);
  for (const ShotCharacter& character : shot.characters) {
    models.insert(character.file);
    plain.insert(character.joint_map);
  }
  for (const Agent& agent : shot.agents) plain.insert(agent.locked);
  for (const Crowd& crowd : shot.crowds) {
    add_mesh(std::get_if<MeshParts>(&crowd.start));
    plain.insert(crowd.locked);
  }
  for (const std::set<fs::path>* files : {&models, &plain})
    for (const fs::path& file : *files) {
      monitor.progress("packing", 0);
      try {
        if (!file.empty()) files == &models ? (void)load(file) : (void)read_file(file);
      } catch (const Error&) {
        continue;  // The solve says so, if it needs the file.
      }
    }
  monitor.progress("packing", 1);
}

void transfer_settings(auto& stream, auto& shot, auto& options) {
  stream(shot.seed, options.search, options.beam_width, options.cost, options.window);
  for (auto& library : shot.libraries) stream(library.density, library.spec.options.mirror);
}

}  // namespace

Shot ShotSource::parse() const {
  const FileHooks hooks({}, [&](const fs::path& named) { return folder / named; });
  return parse_shot(text, file);
}

std::vector<int> libraries_in_use(const Shot& shot) {
  std::set<int> used;
  // An agent that names no library may be a crowd's, and then the shot need have no clips of its own.
  const LibrarySpec& own = shot.libraries[0].spec;
  const bool has_default = shot.crowds.empty() || own.starter || !own.clips.empty();
  for (const Agent& agent : shot.agents)
    if (agent.locked.empty() && (agent.library || has_default)) used.insert(agent.library.value_or(0));
  for (const Crowd& crowd : shot.crowds) used.insert(crowd.library);
  return {used.begin(), used.end()};
}

std::size_t most_shards(const Shot& shot) { return shot.avoid > 0 ? 1 : std::max<std::size_t>(count_agents(shot), 1); }

std::string pack_shot(const ShotSource& source, const Shot& shot, const SolveOptions& options, const Monitor& monitor) {
  std::set<fs::path> named = {source.file}, read;
  {
    const auto note_name = [&](const fs::path& file) { return *named.insert(file).first; };
    const FileHooks hooks([&](const fs::path& file) { read.insert(file); }, note_name);
    read_files_of(source.parse(), monitor);
  }
  named.erase(fs::path());
  std::map<std::string, fs::path> files;
  for (const fs::path& file : read) files.emplace(place_in_parcel(file), file);

  ByteWriter stream;
  stamp_parcel(stream, "shot");
  stream(source.text, source.file.generic_string(), source.folder.generic_string(), named.size());
  for (const fs::path& file : named) stream(file.generic_string(), place_in_parcel(file));
  stream(files.size());
  for (const auto& [place, file] : files) stream(place, read_file(file));
  transfer_settings(stream, shot, options);
  return std::move(stream.bytes());
}

UnpackedShot::UnpackedShot(std::string_view bytes, SharedGraphs graphs, const fs::path& folder,
                           const Monitor& monitor) {
  ByteReader stream(bytes);
  require_parcel(stream, "shot");
  const ShotSource source{stream.next<std::string>(), stream.next<std::string>(), stream.next<std::string>()};
  std::map<fs::path, fs::path> places;
  for (std::size_t left = stream.count(); left > 0; --left) {
    const auto name = stream.next<std::string>();
    places[name] = unpacked_at(folder, stream.next<std::string>());
    names_.emplace_back(places[name].string(), name);
  }
  names_.emplace_back(folder.string(), "");
  std::ranges::stable_sort(names_, std::greater(), [](const auto& names) { return names.first.size(); });
  for (std::size_t left = stream.count(); left > 0; --left) {
    const fs::path file = unpacked_at(folder, stream.next<std::string>());
    write_file(file, stream.next<std::string_view>());
  }

  in_senders_words(monitor, [&](const Monitor& own) {
    const auto locate = [&](const fs::path& named) {
      ByteReader::need(places.contains(named));
      return places[named];
    };
    {
      const FileHooks hooks({}, locate);
      shot_ = source.parse();
    }
    if (!source.file.empty()) shot_.file = locate(source.file);
    transfer_settings(stream, shot_, options_);
    solver_.emplace(shot_, std::move(graphs), fs::path(), own);
  });
}

SolvedShot UnpackedShot::solve(Shard shard, const Monitor& monitor) const {
  SolvedShot solved;
  in_senders_words(monitor, [&](const Monitor& own) { solved = solver_->solve(shot_, options_, shard, own); });
  return solved;
}

std::string UnpackedShot::as_sent(std::string message) const {
  for (const auto& [here, there] : names_)
    for (std::size_t at = message.find(here); at != std::string::npos; at = message.find(here, at + there.size()))
      message.replace(at, here.size(), there);
  return message;
}

void UnpackedShot::in_senders_words(const Monitor& monitor, const std::function<void(const Monitor&)>& job) const try {
  job({[&](const std::string& message) { monitor.warn({}, as_sent(message)); }, monitor.on_progress,
       monitor.should_stop});
} catch (const Error& error) {
  const FilePosition& where = error.where();
  throw Error({as_sent(where.file.string()), where.line, where.place}, as_sent(error.cause()), as_sent(error.remedy()));
}

}  // namespace gambol::detail
