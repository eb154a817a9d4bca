#include "gambol/io/formats/ase/scene.h"

#include <fmt/core.h>

#include <map>
#include <numeric>

#include "gambol/core/text.h"
#include "gambol/io/detail/parents_first.h"

namespace gambol::detail {
namespace ase {
namespace {

/// The file states no unit. This is 3ds Max's own unless its user chose another.
constexpr double kInch = 0.0254;
/// A weight curve grows with the square of this.
constexpr std::size_t kMostMeshFrames = 5000;

struct Node {
  std::string name;
  std::string parent;
  const Entry* object = nullptr;     ///< Null for a camera's or a light's target.
  const Entry* matrix = nullptr;     ///< `*NODE_TM`, in the world.
  const Entry* animation = nullptr;  ///< `*TM_ANIMATION`, relative to the parent.
};

void add_object(const Entry& object, std::vector<Node>& nodes) {
  const std::size_t first = nodes.size();
  nodes.push_back({object.text("NODE_NAME"), object.text("NODE_PARENT"), &object, object.find("NODE_TM")});
  const auto matrices = object.all("NODE_TM");
  if (matrices.size() > 1) nodes.push_back({.name = matrices[1]->text("NODE_NAME"), .matrix = matrices[1]});
  for (const Entry* animation : object.all("TM_ANIMATION")) {
    const bool of_target = nodes.size() > first + 1 && animation->text("NODE_NAME") == nodes.back().name;
    nodes[of_target ? first + 1 : first].animation = animation;
  }
}

void collect_nodes(const Entry& holder, std::vector<Node>& nodes) {
  for (const Entry& entry : holder.children) {
    if (entry.is("GROUP")) collect_nodes(entry, nodes);
    if (lower_case(entry.key).ends_with("object")) add_object(entry, nodes);
  }
}

Affine world_matrix(const Node& node) {
  Affine matrix = Affine::Identity();
  if (node.matrix == nullptr) return matrix;
  for (int axis = 0; axis < 3; ++axis)
    matrix.linear().col(axis) = node.matrix->vector(fmt::format("TM_ROW{}", axis), Vec3::Unit(axis));
  matrix.translation() = node.matrix->vector("TM_ROW3", node.matrix->vector("TM_POS", Vec3::Zero()));
  return matrix;
}

/// As 3ds Max takes a matrix apart, so that its keys fit: a reflection turns all three scales negative.
Transform decompose(Affine matrix) {
  const bool mirrored = matrix.linear().determinant() < 0;
  if (mirrored) matrix.linear() *= -1;
  Transform transform = Transform::from_matrix(matrix);
  if ((transform.scale - Vec3::Ones()).cwiseAbs().maxCoeff() < 3e-4f) transform.scale.setOnes();  // Four decimals.
  if (mirrored) transform.scale *= -1;
  return transform;
}

class SceneReader {
 public:
  SceneReader(const Entry& file, const ReadJob& job) : file_(file), job_(job), materials_(file, job, character_) {}

  Character read() {
    collect_nodes(file_, nodes_);
    if (nodes_.empty()) throw Error("there is no object in it", "export the scene again as 3ds Max ASCII");
    read_timing();
    build_skeleton();
    for (int joint = 0; joint < std::ssize(nodes_); ++joint) read_animation(joint);
    for (int joint = 0; joint < std::ssize(nodes_); ++joint)
      if (nodes_[joint].object != nullptr) read_shape(joint, *nodes_[joint].object);
    if (!std::ranges::all_of(clip_.tracks, &Track::empty)) character_.clips.push_back(std::move(clip_));
    character_.source = {.unit = kInch, .up = UpAxis::Z, .unit_guessed = true};
    return std::move(character_);
  }

 private:
  void read_timing() {
    const Entry& scene = file_.find("SCENE") != nullptr ? *file_.find("SCENE") : file_;
    const double fps = scene.number("SCENE_FRAMESPEED", 30), ticks = scene.number("SCENE_TICKSPERFRAME", 160);
    if (fps < 1e-3 || fps > 1e6 || ticks < 1 || ticks > 1e6)
      scene.values.fail("the frame rate or the ticks per frame are out of range", "write values such as 30 and 160");
    timing_ = {.ticks_per_second = fps * ticks, .ticks_per_frame = std::lround(ticks)};
    timing_.last_tick = scene.integer("SCENE_LASTFRAME", 0) * timing_.ticks_per_frame;
    clip_ = {.name = job_.stem(), .fps = fps, .tracks = std::vector<Track>(nodes_.size())};
    skips_samples_ = lower_case(file_.text("COMMENT")).starts_with("asciiexport");
    std::vector<const Entry*> animations;
    for (const Node& node : nodes_)
      if (node.animation != nullptr) animations.push_back(node.animation);
    if (skips_samples_) timing_.sample_interval = sample_interval(animations);
  }

  /// Names may repeat. The exporter writes a parent before its children, so the last of that name so far is meant.
  [[nodiscard]] std::vector<int> find_parents() const {
    std::map<std::string, int> numbers;
    for (int index = static_cast<int>(nodes_.size()) - 1; index >= 0; --index) numbers[nodes_[index].name] = index;
    std::vector<int> parents;
    for (const Node& node : nodes_) {
      const auto found = numbers.find(node.parent);
      const bool known = !node.parent.empty() && found != numbers.end() && found->second != std::ssize(parents);
      if (!known && !node.parent.empty() && node.animation != nullptr)
        job_.monitor.warn(node.object->values.where(),
                          fmt::format("the parent {} was not exported, so the motion of {} is relative to the origin",
                                      quoted_word(node.parent), quoted_word(node.name)));
      parents.push_back(known ? found->second : -1);
      numbers[node.name] = static_cast<int>(parents.size()) - 1;
    }
    return parents;
  }

  void build_skeleton() {
    const std::vector<int> parents = find_parents(), order = parents_first(parents);
    if (order.size() < parents.size()) throw Error("an object hangs from itself", "mend its *NODE_PARENT");
    std::vector<Node> sorted;
    std::vector<Joint> joints;
    std::vector<int> new_index(order.size());
    for (const int old : order) {
      new_index[old] = static_cast<int>(sorted.size());
      const Node& node = sorted.emplace_back(nodes_[old]);
      const int parent = parents[old] < 0 ? -1 : new_index[parents[old]];
      const Affine above = parent < 0 ? Affine::Identity() : rest_world_[parent];
      joints.push_back({node.name.empty() ? fmt::format("node{}", old) : node.name, parent,
                        decompose(Placement(above).to_local * world_matrix(node))});
      rest_world_.push_back(above * joints.back().rest.matrix());
    }
    nodes_ = std::move(sorted);
    character_.skeleton = Skeleton(std::move(joints));
  }

  void read_animation(int joint) {
    if (nodes_[joint].animation == nullptr) return;
    const TrackSettings settings{.timing = timing_,
                                 .incremental = file_.number("3DSMAX_ASCIIEXPORT", 200) > 110,
                                 .mirrored = character_.skeleton[joint].rest.scale.prod() < 0};
    clip_.tracks[joint] = read_track(*nodes_[joint].animation, settings, job_.monitor);
  }

  [[nodiscard]] Affine world_at(int joint, double time) const {
    Affine world = Affine::Identity();
    for (; joint >= 0; joint = character_.skeleton.parent(joint)) {
      const Transform& rest = character_.skeleton[joint].rest;
      const Track& track = clip_.tracks[joint];
      world = Transform{track.translation.at(time, rest.translation), track.rotation.at(time, rest.rotation),
                        track.scale.at(time, rest.scale)}
                  .matrix() *
              world;
    }
    return world;
  }

  void read_shape(int joint, const Entry& object) {
    const Entry* animation = object.find("MESH_ANIMATION");
    const auto frames = animation != nullptr ? animation->all("MESH") : std::vector<const Entry*>();
    const Entry* still = object.find("MESH");
    if (object.is("SHAPEOBJECT")) job_.monitor.warn(object.values.where(), "a spline is read as an empty node");
    if (still == nullptr && !frames.empty()) still = frames.front();
    if (still == nullptr) return;
    if (still->find("MESH_WEIGHTS") != nullptr || object.find("MESH_SOFTSKINVERTS") != nullptr)
      job_.monitor.warn(object.values.where(), "its skin weights are not read; export as FBX to keep them");
    Mesh mesh = read_mesh(*still, Placement(rest_world_[joint]));
    if (mesh.positions.empty()) return;
    mesh.name = character_.skeleton[joint].name;
    materials_.assign(object, mesh);
    if (!frames.empty()) read_deformation(joint, *still, frames, mesh);
    character_.parts.push_back({.joint = joint, .mesh = static_cast<int>(character_.meshes.size())});
    character_.meshes.push_back(std::move(mesh));
  }

  /// Each frame is in the world, so the node's own motion is taken out of it. What is left becomes a morph target.
  void read_deformation(int joint, const Entry& still, const std::vector<const Entry*>& frames, Mesh& mesh) {
    if (frames.size() > kMostMeshFrames)
      frames.back()->values.fail(
          fmt::format("a mesh has {} frames, and the limit is {}", frames.size(), kMostMeshFrames),
          "export a shorter span, or every second frame");
    std::vector<long> ticks;
    for (const Entry* frame : frames) {
      const long tick = frame->integer("TIMEVALUE", 0);
      if (!ticks.empty() && tick <= ticks.back())
        frame->values.fail("this mesh is not later than the one before it", "export the file again");
      const Mesh shape = read_mesh(*frame, Placement(world_at(joint, seconds(tick))), &still);
      if (shape.positions.size() != mesh.positions.size()) {
        job_.monitor.warn(
            frame->values.where(),
            fmt::format("{} goes from {} vertices to {}, which morph targets cannot, so it keeps one shape",
                        quoted_word(mesh.name), mesh.positions.size(), shape.positions.size()));
        return mesh.morph_targets.clear();
      }
      MorphTarget target{.name = fmt::format("frame {:g}", seconds(tick) * clip_.fps),
                         .offsets = Arithmetic<std::vector<Vec3>>::subtract(shape.positions, mesh.positions)};
      if (shape.corners == mesh.corners)
        target.normal_offsets = Arithmetic<std::vector<Vec3>>::subtract(shape.normals.values, mesh.normals.values);
      mesh.morph_targets.push_back(std::move(target));
      ticks.push_back(tick);
    }
    clip_.tracks[joint].weights = one_after_another(ticks);
  }

  [[nodiscard]] Curve<Weights> one_after_another(const std::vector<long>& ticks) const {
    long interval = 0;
    for (const long tick : ticks) interval = std::gcd(interval, tick - ticks.front());
    std::vector<double> times;
    std::vector<Weights> keys;
    for (std::size_t frame = 0; frame < ticks.size(); ++frame) {
      Weights weights(ticks.size(), 0);
      weights[frame] = 1;
      times.push_back(seconds(ticks[frame]));
      keys.push_back(weights);
      if (!skips_samples_ || frame + 1 == ticks.size() || ticks[frame + 1] - ticks[frame] == interval) continue;
      times.push_back(seconds(ticks[frame + 1] - interval));
      keys.push_back(weights);
    }
    return {KeyTimes(std::move(times)), std::move(keys)};
  }

  [[nodiscard]] double seconds(long tick) const { return static_cast<double>(tick) / timing_.ticks_per_second; }

  const Entry& file_;
  const ReadJob& job_;
  Character character_;
  Materials materials_;
  std::vector<Node> nodes_;
  std::vector<Affine> rest_world_;
  Timing timing_;
  bool skips_samples_ = false;
  Clip clip_;
};

bool recognises(std::string_view bytes) {
  return lower_case(trimmed(decode_text(std::string(bytes.substr(0, 128))))).starts_with("*3dsmax_asciiexport");
}

Character read(ReadJob& job) {
  LineReader text(std::move(job.bytes), job.file, {});
  return SceneReader(parse(text, job.monitor), job).read();
}

}  // namespace
}  // namespace ase

Format ase_format() {
  return {.name = "ASE", .extensions = {".ase"}, .recognises = ase::recognises, .read = ase::read};
}

}  // namespace gambol::detail
