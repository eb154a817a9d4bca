#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "cli/console.h"
#include "cli/input.h"
#include "gambol/io/detail/inputs.h"
#include "gambol/io/still.h"

namespace gambol::cli {
namespace {

constexpr std::size_t kMostVertices = 20000000;  // About 2 GB.

struct Arguments {
  std::filesystem::path file;
  std::filesystem::path output;
  double time = 0;
  InputFlags flags;
  bool rest = false;
  bool json = false;
};

void print_joints(const Skeleton& skeleton, const Pose& pose, bool as_json) {
  const std::vector<Affine> world = world_matrices(skeleton, pose);
  Json::object_t joints;
  std::set<std::string> seen;
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const Vec3 at = world[joint].translation();
    std::string name = skeleton[joint].name;
    while (!seen.insert(name).second) name += fmt::format("#{}", joint);
    if (as_json)
      joints.push_back({name, {at.x(), at.y(), at.z()}});
    else
      print_text("{:>11.5f} {:>11.5f} {:>11.5f}  {}\n", at.x(), at.y(), at.z(), name);
  }
  if (as_json) print_json({{"joints", joints}});
}

int run(const Arguments& arguments) {
  const bool writes = !arguments.output.empty();
  if (writes) {
    require_writable(arguments.output);
    detail::require_other_file(arguments.output, arguments.file,
                               "the character, which would lose its skeleton and clips");
  }
  const std::optional<Take> take = arguments.flags.load_take(arguments.file);
  const Character character = take ? pose_scene(*take, arguments.rest ? std::nullopt : std::optional(arguments.time))
                                   : arguments.flags.load(arguments.file);
  const Clip* clip = arguments.rest || character.clips.empty() ? nullptr : &character.clips.front();
  if (clip != nullptr && !take && arguments.time > clip->end() + 0.5)
    console().warn({arguments.file},
                   fmt::format("the clip ends at {:.4g} s, before {:g} s", clip->end(), arguments.time));
  if (writes) {
    std::size_t vertices = 0;
    for (const Part& part : character.parts) vertices += character.meshes[part.mesh].positions.size();
    if (take && vertices > kMostVertices)
      throw Error({arguments.file}, fmt::format("its agents have {} vertices together", vertices),
                  "pick fewer with --agent");
    if (character.parts.empty())
      throw Error({arguments.file}, "there is no mesh in it to write", "leave out -o to print its joints");
    save(shaded_still_scene(character, clip, arguments.time), arguments.output, {}, console());
  }
  const Skeleton& skeleton = character.skeleton;
  if (arguments.json || !writes)
    print_joints(skeleton, clip != nullptr ? sample_pose(skeleton, *clip, arguments.time) : skeleton.rest_pose(),
                 arguments.json);
  return kDone;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("FILE", arguments.file, "The file to pose")
      .option("--time", arguments.time, "Seconds on the file's own time line; 0 if not given")
      .option("-o,--output", arguments.output, "Write every mesh, deformed, in world space, as in OUT.obj")
      .flag("--rest", arguments.rest, "Use the rest pose and no clip")
      .flag("--json", arguments.json, "Print one JSON object");
  arguments.flags.add_to(command);
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("pose", "Print where the joints are at one moment, or write the deformed meshes",
                                define);

}  // namespace
}  // namespace gambol::cli
