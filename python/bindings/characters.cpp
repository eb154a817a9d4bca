// Skeletons and characters: reading, writing and posing them.

#include "bindings/common.h"
#include "gambol/core/files.h"
#include "gambol/edit/retarget.h"
#include "gambol/fetch/cmu.h"
#include "gambol/io/add_clips.h"
#include "gambol/io/joint_map_file.h"
#include "gambol/io/label_file.h"
#include "gambol/io/still.h"
#include "gambol/io/take_file.h"
#include "gambol/rig/skinning.h"
#include "gambol/starter/mannequin.h"
#include "gambol/starter/starter.h"

namespace gambol::python {

/// One use of a mesh.
struct MeshUse {
  const Character* character;
  const Part* part;
  std::size_t first_vertex;
};

template <>
struct RecordOf<MeshUse> {
  static constexpr auto kName = "Mesh";
  static void fields(auto& own, auto field) {
    const Mesh& mesh = own.character->meshes[own.part->mesh];
    NumberArray<int> triangles{{0, 3}};
    for (const Triangle& triangle : triangulate(mesh)) {
      ++triangles.shape[0];
      for (const std::uint32_t corner : triangle.corners) triangles.values.push_back(mesh.corners[corner]);
    }
    std::vector<std::string> targets;
    targets.reserve(mesh.morph_targets.size());
    for (const MorphTarget& target : mesh.morph_targets) targets.push_back(target.name);
    field("name", mesh.name);
    field("joint", own.part->joint);
    field("first_vertex", own.first_vertex);
    field("vertices", array_of(mesh.positions));
    field("triangles", triangles);
    field("skinned", own.part->skin >= 0);
    field("morph_targets", targets);
  }
};

template <>
struct RecordOf<Convention> {
  static constexpr auto kName = "Convention";
  static void fields(auto& own, auto field) {
    field("unit", own.unit);
    field("up", own.up);
    field("unit_guessed", own.unit_guessed);
    field("up_guessed", own.up_guessed);
  }
};

namespace {

Skeleton make_skeleton(const std::vector<std::string>& names, const NumberArray<int>& parents,
                       const NumberArray<float>& rest) {
  const int count = static_cast<int>(names.size());
  require_shape(parents.shape, {count}, "the parents");
  const Pose pose = poses_from(rest, count).at(0);
  std::vector<Joint> joints(count);
  for (int joint = 0; joint < count; ++joint) joints[joint] = {names[joint], parents.values[joint], pose[joint]};
  return Skeleton(std::move(joints));
}

NumberArray<int> parents_of(const Skeleton& skeleton) {
  NumberArray<int> parents{{skeleton.size()}};
  for (const Joint& joint : skeleton.joints()) parents.values.push_back(joint.parent);
  return parents;
}

NumberArray<float> rest_of(const Skeleton& skeleton) {
  NumberArray<float> poses = no_poses(skeleton.size());
  append_pose(poses, skeleton.rest_pose());
  return poses;
}

NumberArray<float> matrices_of(const Skeleton& skeleton, const NumberArray<float>& poses) {
  NumberArray<float> matrices{{0, skeleton.size(), 4, 4}};
  for (const Pose& pose : poses_from(poses, skeleton.size())) {
    ++matrices.shape[0];
    for (const Affine& world : world_matrices(skeleton, pose)) {
      const Eigen::Matrix4f rows = world.matrix().transpose();
      matrices.values.insert(matrices.values.end(), rows.data(), rows.data() + rows.size());
    }
  }
  return matrices;
}

std::vector<MeshUse> meshes_of(const Character& character) {
  std::vector<MeshUse> uses;
  for (std::size_t first = 0; const Part& part : character.parts) {
    uses.push_back({&character, &part, first});
    first += character.meshes[part.mesh].positions.size();
  }
  return uses;
}

NumberArray<float> vertices_in_poses(const Character& character, const NumberArray<float>& poses,
                                     const Monitor& monitor) {
  NumberArray<float> vertices = no_vertices(character);
  for (const Pose& pose : poses_from(poses, character.skeleton.size())) {
    monitor.progress("skinning", static_cast<double>(vertices.shape[0]) / poses.shape[0]);
    append_vertices(vertices, character, pose,
                    [&](const Part& part) { return morph_weights(character, part, nullptr, 0); });
  }
  return vertices;
}

Character with_clips(Character character, std::vector<Clip> clips) {
  character.clips = std::move(clips);
  validate(character);
  return character;
}

Character load_labelled(const Path& file, const LoadOptions& options, const Monitor& monitor) {
  Character character = load(file, options, monitor);
  attach_labels(file, character.clips);
  return character;
}

void save_labelled(const Character& given, const Path& file, bool label_file, const Monitor& monitor) {
  if (!label_file) return save(given, file, {}, monitor);
  Character character = given;
  std::vector<Clip> labelled;
  labelled.reserve(character.clips.size());
  for (Clip& clip : character.clips) labelled.push_back({.name = clip.name, .labels = std::exchange(clip.labels, {})});
  if (extension_of(file) == ".bvh") labelled.resize(1);
  save(character, file, {}, monitor);
  write_labels(file, labelled);
}

Character with_clips_of_file(const Character& given, const Path& file, const LoadOptions& options,
                             const Monitor& monitor) {
  Character character = given;
  add_clips(character, file, options, monitor);
  attach_labels(file, std::span(character.clips).subspan(given.clips.size()));
  return character;
}

Character retargeted(const Character& source, const Character& target, const std::optional<Path>& map,
                     const Monitor& monitor) {
  (void)source.clip();
  return retarget(source, target, map ? read_joint_map(*map) : JointMap(), monitor);
}

std::vector<Path> fetched(const Path& folder, const std::string& mirror, const Monitor& monitor) {
  auto [files, already_there] = fetch_cmu(folder, {mirror}, monitor);
  files.insert(files.end(), already_there.begin(), already_there.end());
  std::ranges::sort(files);
  return files;
}

}  // namespace

void bind_characters(py::module_& module) {
  py::class_<Skeleton>(module, "Skeleton")
      .def("names", [](const Skeleton& own) { return prose_of(own.names()); })
      .def("parents", parents_of)
      .def("rest", rest_of)
      .def("index", &Skeleton::require)
      .def("matrices", matrices_of, WithoutGil());
  py::class_<Character>(module, "Character")
      .def("skeleton", [](const Character& own) { return own.skeleton; })
      .def("clip_count", [](const Character& own) { return own.clips.size(); })
      .def("find_clip",
           [](const Character& own, const std::string& name) { return &own.clip(name) - own.clips.data(); })
      .def(
          "clip", [](const Character& own, std::size_t index) { return &own.clips.at(index); },
          py::return_value_policy::reference_internal)
      .def("mesh_count", [](const Character& own) { return own.parts.size(); })
      .def("meshes", meshes_of)
      .def("source", [](const Character& own) { return own.source; })
      .def("vertices", vertices_in_poses, WithoutGil())
      .def("with_clips", with_clips, WithoutGil())
      .def("add_clips", with_clips_of_file, WithoutGil())
      .def("retarget", retargeted, WithoutGil())
      .def(
          "still",
          [](const Character& own, const Clip* clip, Finite time) { return shaded_still_scene(own, clip, time.value); },
          WithoutGil())
      .def("save", save_labelled, WithoutGil());
  module.def("make_skeleton", make_skeleton)
      .def("bare_character", [](const Skeleton& skeleton) { return Character{skeleton}; })
      .def("mannequin", make_mannequin, WithoutGil())
      .def("starter", starter_library, WithoutGil())
      .def("load", load_labelled, WithoutGil())
      .def("is_take", is_take)
      .def("fetch_cmu", fetched, WithoutGil());
  module.attr("cmu_terms") = kCmuTerms;
  module.attr("cmu_credit") = kCmuCredit;
}

}  // namespace gambol::python
