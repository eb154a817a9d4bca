#include "gambol/correct/mesh_shot.h"

#include <fmt/core.h>

#include "gambol/core/files.h"
#include "gambol/core/text.h"
#include "gambol/correct/correction_set.h"
#include "gambol/correct/detail/frame_files.h"
#include "gambol/correct/detail/smooth_normals.h"
#include "gambol/correct/vertex_match.h"
#include "gambol/io/formats/obj/obj.h"
#include "gambol/io/mesh_sequence.h"
#include "gambol/io/still.h"
#include "gambol/io/vertex_cache.h"
#include "gambol/rig/convention.h"
#include "gambol/rig/skinning.h"

namespace gambol {
namespace {

namespace fs = std::filesystem;

constexpr double kUsualFps = 30;
constexpr double kMostFrames = 1e6;

std::vector<Vec3> positions_at(const Character& character, const Clip* clip, double time) {
  const Skeleton& skeleton = character.skeleton;
  const auto world =
      world_matrices(skeleton, clip != nullptr ? sample_pose(skeleton, *clip, time) : skeleton.rest_pose());
  std::vector<Vec3> positions;
  for (const Part& part : character.parts) {
    const std::vector<Vec3> own = deform(character, part, world, morph_weights(character, part, clip, time));
    positions.insert(positions.end(), own.begin(), own.end());
  }
  return positions;
}

/// From a file's own unit and axes to metres with Y up.
Mat3 basis_of(const Convention& source) {
  if (!source.converted) return Mat3::Identity();
  return static_cast<float>(source.unit) * to_y_up(source.up).toRotationMatrix().array().round().matrix();
}

std::vector<Vec3> mapped(std::vector<Vec3> positions, const Mat3& map) {
  if (!map.isIdentity(0))
    for (Vec3& position : positions) position = map * position;
  return positions;
}

MeshShot open_cache(const fs::path& file, const MeshShotOptions& options, const Monitor& monitor) {
  MeshShot shot{.fps = options.fps.value_or(kUsualFps),
                .source = {.unit = options.load.unit.value_or(1),
                           .up = options.load.up.value_or(UpAxis::Y),
                           .converted = !options.load.native}};
  const auto cache = std::make_shared<const VertexCache>(file, shot.fps, monitor);
  shot.times = cache->times();
  if (!options.fps && shot.times.size() > 1 && equal_ignoring_case(file.extension().string(), ".mdd")) {
    const double rate = static_cast<double>(shot.times.size() - 1) / (shot.times.back() - shot.times.front());
    shot.fps = std::abs(rate - std::round(rate)) < 1e-3 && rate > 0.5 ? std::round(rate) : rate;
  }
  shot.positions = [cache, basis = basis_of(shot.source)](std::size_t frame) {
    return mapped(cache->frame(frame), basis);
  };
  return shot;
}

MeshShot open_sequence(const fs::path& pattern, const MeshShotOptions& options, const Monitor& monitor) {
  MeshShot shot{.fps = options.fps.value_or(kUsualFps)};
  for (const auto& [file, frame] : find_sequence(pattern)) {
    shot.files.push_back(file);
    shot.times.push_back(static_cast<double>(frame) / shot.fps);
  }
  shot.character = std::make_shared<const Character>(load(shot.files[0], options.load, monitor));
  shot.source = shot.character->source;
  const auto first = std::make_shared<const Mesh>(joined_surface(posed_meshes(*shot.character, nullptr, 0)));
  shot.positions = [first, files = shot.files, loading = options.load](std::size_t frame) {
    const Mesh mesh = joined_surface(posed_meshes(load(files[frame], loading), nullptr, 0));
    try {
      return match_vertices(*first, first->positions, mesh).gather(mesh.positions, first->positions);
    } catch (const Error&) {
      throw Error({files[frame]},
                  fmt::format("its {} vertices cannot be matched to the first file's {}", mesh.positions.size(),
                              first->positions.size()),
                  "export every frame from the same mesh, and keep the vertex order");
    }
  };
  return shot;
}

MeshShot open_character(const fs::path& file, const MeshShotOptions& options, const Monitor& monitor) {
  const auto character = std::make_shared<const Character>(load(file, options.load, monitor));
  if (character->parts.empty())
    throw Error({file}, "there is no mesh in it", "use a file that has the character's mesh");
  const bool still = options.rest || (character->clips.empty() && options.clip.empty());
  const Clip* clip = still ? nullptr : &character->clip(options.clip);
  const double fps = options.fps.value_or(still ? kUsualFps : clip->fps);
  std::vector<double> times = {options.frame ? *options.frame / fps : options.time.value_or(0)};
  if (!still && !options.time && !options.frame) times = frame_times(*clip, fps);
  if (!still && (times[0] < std::min(clip->start(), 0.0) - 1 / fps || times[0] > clip->end() + 1 / fps))
    throw Error(fmt::format("clip \"{}\" runs from {:g} to {:g} s, and has no frame at {:g} s", clip->name,
                            clip->start(), clip->end(), times[0]),
                "give a time within it");
  MeshShot shot = play_meshes(character, clip, std::move(times));
  shot.fps = fps;
  return shot;
}

void keep_one_frame(MeshShot& shot, double time) {
  const auto nearest = std::ranges::min_element(shot.times, {}, [&](double each) { return std::abs(each - time); });
  if (time < shot.times.front() - 0.5 / shot.fps || time > shot.times.back() + 0.5 / shot.fps)
    throw Error(fmt::format("it runs from frame {:g} at {:g} s to frame {:g} at {:g} s, and has none at {:g} s",
                            shot.times.front() * shot.fps, shot.times.front(), shot.times.back() * shot.fps,
                            shot.times.back(), time),
                "give a frame or time within it");
  const std::size_t frame = nearest - shot.times.begin();
  shot.positions = [frame, all = std::move(shot.positions)](std::size_t) { return all(frame); };
  if (!shot.files.empty()) shot.files = std::vector{shot.files[frame]};
  shot.times = std::vector{*nearest};
}

/// Whole frames where the times lie on different ones, else counted from the first.
std::vector<long> frame_numbers(const MeshShot& shot) {
  std::vector<long> numbers(shot.times.size());
  std::ranges::transform(shot.times, numbers.begin(), [&](double time) { return std::lround(time * shot.fps); });
  if (std::ranges::adjacent_find(numbers) != numbers.end()) std::iota(numbers.begin(), numbers.end(), numbers.front());
  return numbers;
}

void save_obj_frame(const Character& scene, const fs::path& file, std::string_view ending) try {
  validate(scene);
  detail::obj::write({.character = scene, .clips = {}, .file = file, .monitor = {}, .ending = ending});
} catch (const Error& error) {
  throw error.within({file});
}

}  // namespace

MeshShot play_meshes(std::shared_ptr<const Character> character, const Clip* clip, std::vector<double> times) {
  MeshShot shot{.character = std::move(character), .clip = clip, .times = std::move(times)};
  if (clip != nullptr) shot.fps = clip->fps;
  shot.source = shot.character->source;
  shot.positions = [played = shot.character, clip, at = shot.times](std::size_t frame) {
    return positions_at(*played, clip, at[frame]);
  };
  return shot;
}

std::vector<double> frame_times(const Clip& clip, double fps) {
  const double steps = std::ceil(clip.duration() * fps - 0.01);
  if (!(fps > 0) || !(steps < kMostFrames))
    throw Error(fmt::format("clip \"{}\" would take {:g} frames at {:g} a second", clip.name, steps, fps),
                "give a frame rate such as 30");
  std::vector<double> times(static_cast<std::size_t>(std::max(steps, 0.0)) + 1);
  for (std::size_t frame = 0; frame < times.size(); ++frame)
    times[frame] = clip.start() + static_cast<double>(frame) / fps;
  return times;
}

MeshShot open_mesh_shot(const fs::path& source, const MeshShotOptions& options, const Monitor& monitor) {
  if (options.fps && !(*options.fps >= 1e-3 && *options.fps <= 1e6))
    throw Error(fmt::format("the frame rate is {:g}", *options.fps), "give frames a second, such as 24");
  if (options.time && options.frame) throw Error("both a time and a frame are given", "give one of them");
  try {
    std::error_code ignored;
    const bool is_sequence =
        fs::is_directory(source, ignored) || (!fs::exists(source, ignored) && is_sequence_pattern(source));
    if (!is_sequence && !is_vertex_cache(source)) return open_character(source, options, monitor);
    MeshShot shot = is_sequence ? open_sequence(source, options, monitor) : open_cache(source, options, monitor);
    if (options.time || options.frame) keep_one_frame(shot, options.time ? *options.time : *options.frame / shot.fps);
    return shot;
  } catch (const Error& error) {
    throw error.within({source});
  }
}

Mesh surface_at(const MeshShot& shot, std::size_t frame) {
  Mesh mesh = shot.character ? joined_surface(posed_meshes(*shot.character, nullptr, 0)) : Mesh();
  mesh.positions = shot.positions(frame);
  return mesh;
}

Character scene_at(const MeshShot& shot, std::size_t frame) {
  if (!shot.character) throw Error("a cache has no faces", "give the mesh that it was made from");
  Character scene = still_scene(*shot.character, shot.clip, shot.times[frame]);
  const std::vector<Vec3> positions = shot.positions(frame);
  std::span<const Vec3> rest = positions;
  for (Mesh& mesh : scene.meshes) {
    if (rest.size() < mesh.positions.size())
      throw Error("a frame has fewer vertices than its mesh", "give the mesh that it was made from");
    std::ranges::copy(rest.first(mesh.positions.size()), mesh.positions.begin());
    mesh.normals = {detail::SmoothNormals(mesh).on(mesh.positions)};
    rest = rest.subspan(mesh.positions.size());
  }
  return scene;
}

bool detail::holds_plain_frames(const fs::path& output) {
  const std::string extension = extension_of(output);
  return is_vertex_cache(output) || extension == ".obj" || extension == ".ply";
}

std::vector<fs::path> detail::files_to_write(const MeshShot& shot, const fs::path& output) {
  if (is_vertex_cache(output) || !is_sequence_pattern(output)) return {output};
  std::vector<fs::path> files;
  for (const long number : frame_numbers(shot)) files.push_back(sequence_file(output, number));
  return files;
}

void save_mesh_shot(const MeshShot& shot, const fs::path& output, const Monitor& monitor) {
  detail::save_with_ending(shot, output, {}, monitor);
}

void detail::save_with_ending(const MeshShot& shot, const fs::path& output, std::string_view ending,
                              const Monitor& monitor) {
  // Frames that go back to where they came from must fit there. What a character plays is in metres, as from `pose`.
  const Mat3 back = shot.clip == nullptr ? basis_of(shot.source).inverse() : Mat3(Mat3::Identity());
  MeshShot own = shot;
  own.positions = [&](std::size_t frame) { return mapped(shot.positions(frame), back); };
  if (is_vertex_cache(output)) return save_vertex_cache(output, own.times, own.fps, own.positions, monitor);
  const bool is_pattern = is_sequence_pattern(output);
  if (!is_pattern && shot.times.size() > 1)
    throw Error({output}, fmt::format("this names one file, and there are {} frames", shot.times.size()),
                fmt::format("name a sequence, such as {}_####{}, or choose one frame", output.stem().string(),
                            output.extension().string()));
  const std::vector<long> numbers = frame_numbers(shot);
  for (std::size_t frame = 0; frame < numbers.size(); ++frame) {
    monitor.progress("Writing", static_cast<double>(frame) / static_cast<double>(numbers.size()));
    Character scene = scene_at(own, frame);
    scene.source.converted = shot.source.converted && back.isIdentity(0);
    if (!is_pattern && extension_of(output) == ".obj")
      save_obj_frame(scene, output, ending);
    else
      save(scene, is_pattern ? sequence_file(output, numbers[frame]) : output);
  }
  monitor.progress("Writing", 1);
}

}  // namespace gambol
