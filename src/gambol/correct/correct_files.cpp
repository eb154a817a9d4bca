#include "gambol/correct/correct_files.h"

#include <fmt/core.h>

#include <set>

#include "gambol/core/files.h"
#include "gambol/core/text.h"
#include "gambol/correct/detail/frame_files.h"
#include "gambol/correct/detail/geometry.h"
#include "gambol/correct/detail/point_tree.h"
#include "gambol/correct/heat_map.h"
#include "gambol/correct/vertex_match.h"
#include "gambol/io/detail/json_reader.h"
#include "gambol/io/detail/line_reader.h"
#include "gambol/io/mesh_sequence.h"

namespace gambol {
namespace {

namespace fs = std::filesystem;

/// Runs `work`, and puts `file` in any error that names none.
auto naming(const fs::path& file, const auto& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw error.within({file});
  }
}

/// Numbers from 0, and ranges such as 10-20 or 10:20, between spaces, commas or brackets.
std::vector<std::uint32_t> read_vertex_list(const fs::path& file, std::size_t count) {
  std::string text = decode_text(read_file(file));
  std::ranges::replace_if(
      text, [](char letter) { return std::string_view(",;[]\"").find(letter) != std::string_view::npos; }, ' ');
  std::vector<std::uint32_t> vertices;
  for (detail::LineReader reader(std::move(text), file, {.comment = '#'}); reader.next_line();)
    while (!reader.at_line_end()) {
      const std::string_view word = reader.word();
      const std::size_t dash = word.find_first_of("-:", 1);
      const auto first = detail::parse_integer(word.substr(0, dash));
      const auto last = dash == std::string_view::npos ? first : detail::parse_integer(word.substr(dash + 1));
      if (!first || !last || *first < 0 || *last < *first || std::cmp_greater_equal(*last, count))
        reader.fail(fmt::format("{} is not a vertex or a range of them", detail::quoted_word(word)),
                    fmt::format("write numbers from 0 to {}, or ranges such as 10-20", count - 1));
      for (int vertex = *first; vertex <= *last; ++vertex) vertices.push_back(vertex);
    }
  return vertices;
}

/// The vertices that a cut-out of one of `shapes` keeps.
std::vector<std::uint32_t> find_cut_out(const Mesh& piece, std::initializer_list<std::span<const Vec3>> shapes) {
  for (const std::span<const Vec3> shape : shapes) {
    const detail::PointTree tree(shape);
    const float reach = detail::untouched_reach(shape);
    std::vector<std::uint32_t> vertices;
    for (const Vec3& position : piece.positions)
      for (const auto& found : tree.nearest(position, 1, reach)) vertices.push_back(found.index);
    if (vertices.size() == piece.positions.size()) return vertices;
  }
  throw Error("it is not a part of the posed mesh, the sculpt or the rest shape",
              "delete the other faces from one of them, and move nothing");
}

/// An exported frame says in a last comment which corrections made it, since it may come back as a posed mesh.
constexpr std::string_view kCorrectedBy = "\n# Corrected by: ";

std::string note_of_corrections(const CorrectionSet& set) {
  std::string names;
  for (const Correction& correction : set.corrections)
    if (!correction.muted) names += detail::json_quoted(correction.name) + ' ';
  return fmt::format("{}{}\n", kCorrectedBy, names);
}

std::vector<std::string> noted_corrections(const fs::path& file, const CorrectionSet& set) {
  std::vector<std::string> names;
  if (std::error_code ignored; extension_of(file) != ".obj" || !fs::is_regular_file(file, ignored)) return names;
  const std::string text = read_file(file);
  const std::size_t note = text.rfind(kCorrectedBy);
  for (const Correction& correction : set.corrections)
    if (text.find(detail::json_quoted(correction.name), note) != std::string::npos) names.push_back(correction.name);
  return names;
}

/// A sequence's files keep their names' pattern in a folder; other frames are numbered OBJ files.
fs::path pattern_in(const fs::path& folder, const MeshShot& shot) {
  if (shot.files.empty()) return folder / "frame_####.obj";
  std::string stem = shot.files[0].stem().string();
  const std::size_t last = stem.find_last_of("0123456789"), first = stem.find_last_not_of("0123456789", last) + 1;
  stem = last == std::string::npos ? "frame_####" : stem.replace(first, last + 1 - first, last + 1 - first, '#');
  return folder / (stem + (detail::holds_plain_frames(shot.files[0]) ? shot.files[0].extension().string() : ".obj"));
}

/// The uncorrected frames are needed again whenever the set changes.
void require_other_frames(const MeshShot& shot, const fs::path& output, const fs::path& input, const fs::path& mesh) {
  std::error_code missing;
  std::set<fs::path> read = {fs::canonical(input, missing), fs::canonical(mesh, missing)};
  if (!shot.files.empty())
    for (const SequenceFile& frame : find_sequence(input)) read.insert(fs::canonical(frame.file, missing));
  for (const fs::path& file : detail::files_to_write(shot, output))
    if (const fs::path found = fs::canonical(file, missing); !found.empty() && read.contains(found))
      throw Error({file}, "the corrections are made from this file", "save the result under another name");
}

void dress(MeshShot& cache, const fs::path& mesh, const LoadOptions& loading, const Monitor& monitor) {
  if (cache.character)
    throw Error({mesh}, "the input has a mesh of its own", "give a mesh only with a PC2 or MDD cache");
  const MeshShot dressed = open_mesh_shot(mesh, {.load = loading, .rest = true}, monitor);
  const std::size_t has = dressed.positions(0).size(), needs = cache.positions(0).size();
  if (has != needs)
    throw Error({mesh}, fmt::format("it has {} vertices, and the cache {}", has, needs),
                "give the mesh that the cache was made from");
  cache.character = dressed.character;
}

/// Refuses a sculpt that is mostly untouched on another frame of the clip, but not on the one that was named.
void require_sculpted_frame(const CorrectionSet& set, const MeshShot& shot, const VertexMatch& match,
                            std::span<const Vec3> posed, std::span<const Vec3> sculpt) {
  constexpr double kMostFrames = 1000;
  const float still = detail::untouched_reach(posed);
  const auto moved_from = [&](std::span<const Vec3> shape) {
    std::size_t moved = 0;
    for (std::size_t vertex = 0; vertex < shape.size(); ++vertex)
      moved += (shape[vertex] - sculpt[vertex]).norm() > still ? 1 : 0;
    return moved;
  };
  const std::size_t moved = moved_from(posed);
  if (shot.clip == nullptr || moved < posed.size() / 2) return;
  const double first =
      std::max(std::round(shot.times[0] * shot.fps) - kMostFrames / 2, std::ceil(shot.clip->start() * shot.fps));
  std::vector<double> times;
  for (int frame = 0; frame < kMostFrames && (first + frame) / shot.fps <= shot.clip->end(); ++frame)
    times.push_back((first + frame) / shot.fps);
  if (times.empty()) return;
  const MeshShot near = play_meshes(shot.character, shot.clip, times);
  std::pair<std::size_t, double> best = {moved, 0};
  for (std::size_t frame = 0; frame < times.size(); ++frame)
    best = std::min(best, {moved_from(match.gather(near.positions(frame), set.rest.positions)), times[frame]});
  if (best.first < moved / 3)
    throw Error(
        fmt::format("it was sculpted from the frame at {:.6g} s, and not at {:.6g} s", best.second, shot.times[0]),
        fmt::format("give --time {:.6g}", best.second));
}

}  // namespace

CorrectionSet new_correction_set(const fs::path& rest, const MeshShotOptions& reading, const Monitor& monitor) {
  return naming(rest, [&] {
    const MeshShot shot = open_mesh_shot(rest, reading, monitor);
    if (!shot.character) throw Error("a cache has no faces", "give the mesh that it was made from, such as an OBJ");
    CorrectionSet set{surface_at(shot)};
    validate(set);
    return set;
  });
}

std::vector<Contradiction> add_correction(CorrectionSet& set, const std::string& name, const SculptFiles& files,
                                          SculptOptions options, const Monitor& monitor) {
  const MeshShot shot = open_mesh_shot(files.posed, files.reading, monitor);
  if (shot.times.size() > 1)
    throw Error({files.posed}, fmt::format("it has {} frames", shot.times.size()),
                "say which was sculpted, with --time or --frame");
  if (files.reading.time || files.reading.frame) options.time = shot.times[0];
  if (options.corrected_by.empty()) options.corrected_by = noted_corrections(files.posed, set);
  const VertexMatch of_shot = naming(files.posed, [&] { return match_shot(set, shot); });
  const std::vector<Vec3> posed =
      naming(files.posed, [&] { return of_shot.gather(shot.positions(0), set.rest.positions); });
  const std::vector<Vec3> sculpt = naming(files.sculpt, [&] {
    // A character's unit is not that of the frame which was exported from it.
    const LoadOptions loading =
        shot.clip != nullptr ? LoadOptions{.native = files.reading.load.native} : files.reading.load;
    const Mesh mesh = surface_at(open_mesh_shot(files.sculpt, {.load = loading, .rest = true}, monitor));
    const VertexMatch match = match_vertices(set.rest, posed, mesh);
    if (!match.in_order)
      monitor.warn({files.sculpt}, "its vertices were reordered, merged or split, and are matched to the set's");
    return match.gather(mesh.positions, posed);
  });
  naming(files.sculpt, [&] { require_sculpted_frame(set, shot, of_shot, posed, sculpt); });
  if (!files.region.empty())
    options.region = naming(files.region, [&] {
      const bool is_mesh = std::ranges::count(readable_extensions(), extension_of(files.region)) > 0;
      auto region = is_mesh ? find_cut_out(surface_at(open_mesh_shot(files.region, {.rest = true}, monitor)),
                                           {posed, sculpt, set.rest.positions})
                            : read_vertex_list(files.region, posed.size());
      if (region.empty()) throw Error("it names no vertex", "list some, or leave the region to be found");
      return region;
    });
  return naming(files.sculpt, [&] { return add_correction(set, name, posed, sculpt, options, monitor); });
}

CorrectFileReport correct_file(const CorrectionSet& set, const fs::path& input, const fs::path& output,
                               const CorrectFileOptions& options, const Monitor& monitor) {
  std::error_code ignored;
  const bool is_folder = fs::is_directory(output, ignored) || !output.has_extension();
  const bool is_picture = !is_folder && extension_of(output) == ".png";
  const bool is_bake = !is_folder && !is_picture && !detail::holds_plain_frames(output);
  if (const std::string kind = extension_of(output); is_bake && kind != ".glb" && kind != ".gltf" && kind != ".fbx")
    throw Error({output}, fmt::format("corrections are not written as \"{}\"", kind),
                "end the name with .pc2, .mdd, .obj, .ply, .glb, .gltf, .fbx or .png, or name a folder");
  if (!options.picture.empty() && extension_of(options.picture) != ".png")
    throw Error({options.picture}, "the picture is a PNG", "end its name with .png");

  MeshShot first = open_mesh_shot(input, options.reading, monitor);
  const fs::path written = is_folder ? pattern_in(output, first) : output;
  require_other_frames(first, written, input, options.mesh);
  if (!options.mesh.empty()) dress(first, options.mesh, options.reading.load, monitor);
  const Corrector corrector(set);
  CorrectFileReport report{.contradictions = {corrector.contradictions().begin(), corrector.contradictions().end()}};
  const auto correct = [&](const MeshShot& shot) {
    report.shots.push_back(naming(input, [&] { return correct_shot(set, corrector, shot, monitor); }));
  };
  const bool one_frame = options.reading.time || options.reading.frame;
  if (is_bake && one_frame) first.clip = nullptr;  // A still needs no skeleton.
  correct(first);
  if (is_bake && first.clip != nullptr && options.reading.clip.empty())
    for (const Clip& clip : first.character->clips | std::views::drop(1))
      correct(play_meshes(first.character, &clip, frame_times(clip, options.reading.fps.value_or(clip.fps))));

  const CorrectedShot& shot = report.shots.front();
  std::optional<Picture> picture;
  if (is_picture || !options.picture.empty()) picture = draw_heat_map(shot);
  if (is_bake) {
    report.bake = bake_to_morphs(report.shots, options.bake, monitor);
    save(report.bake->character, output, {.clip = first.clip != nullptr ? options.reading.clip : ""}, monitor);
  } else if (is_picture) {
    save_png(*picture, output);
  } else {
    detail::save_with_ending(shot.output(), written, note_of_corrections(set), monitor);
  }
  if (!options.picture.empty()) save_png(*picture, options.picture);
  return report;
}

}  // namespace gambol
