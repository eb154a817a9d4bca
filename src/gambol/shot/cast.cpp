#include "gambol/shot/cast.h"

#include "gambol/starter/mannequin.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol {
namespace {

/// Up to some hundreds of the library's frames of standing and walking, in runs, with their root motion.
Frames typical_motion(const Library& library) {
  constexpr int kEnough = 900;
  Frames frames(library.poses.joints(), kLibraryRate);
  RootPath path;
  for (const std::uint64_t gaits : {std::uint64_t{1 << kIdle | 1 << kWalk}, ~std::uint64_t{0}}) {
    for (int frame = 0; frame < library.size() && frames.size() < kEnough; ++frame) {
      const LibraryFrame& own = library.frames[frame];
      if (!own.usable || (gaits != ~std::uint64_t{0} && ((own.labels & gaits) == 0 || own.oddness > 0.05f))) continue;
      frames.push_back(library.poses[frame]);
      path.push_back(path.empty() ? Root() : after_step(path.back(), own.step));
    }
    if (frames.size() >= kLibraryRate) break;
  }
  add_root_motion(library.figure, frames, path);
  return frames;
}

void add_agent(const Character& character, const AgentTake& agent, std::vector<Joint>& joints, Character& scene) {
  const int node = static_cast<int>(joints.size()), first_skin = static_cast<int>(scene.skins.size());
  const std::string& name = agent.name;
  joints.push_back({name, -1, {from_ground(agent.origin)}});
  for (Joint joint : character.skeleton.joints()) {
    joint.name = name + ":" + joint.name;
    joint.parent += node + 1;
    joints.push_back(std::move(joint));
  }
  for (Skin skin : character.skins) {
    skin.name = name;
    for (int& joint : skin.joints) joint += node + 1;
    scene.skins.push_back(std::move(skin));
  }
  for (Part part : character.parts) {
    part.joint += node + 1;
    if (part.skin >= 0) part.skin += first_skin;
    scene.parts.push_back(std::move(part));
  }
}

}  // namespace

Cast::Cast(const Library& library) : library_(&library), character_(make_mannequin(library.figure.skeleton)) {}

Cast::Cast(const Library& library, Character character, const JointMap& map)
    : library_(&library),
      character_(std::move(character)),
      retargeter_(std::in_place, library.figure, typical_motion(library), character_, map) {
  character_.clips.clear();
}

Frames Cast::perform(const AgentTake& take, double fps) const {
  Frames frames = evaluate(*library_, take, fps);
  if (retargeter_) return (*retargeter_)(frames, take.contacts);
  return frames;
}

Character Cast::stage(std::span<const AgentTake> takes, double fps, const std::string& clip_name,
                      const Monitor& monitor, const std::function<void(std::size_t, const Frames&)>& inspect) const {
  Character scene{.meshes = character_.meshes,
                  .materials = character_.materials,
                  .images = character_.images,
                  .document = character_.document};
  std::vector<Joint> joints;
  for (const AgentTake& agent : takes) add_agent(character_, agent, joints, scene);
  scene.skeleton = Skeleton(std::move(joints));

  Clip& clip = scene.clips.emplace_back(Clip{clip_name, fps, std::vector<Track>(scene.skeleton.size())});
  detail::for_each_in_parallel(takes.size(), monitor, "posing", [&](std::size_t agent) {
    const Frames frames = perform(takes[agent], fps);
    if (inspect) inspect(agent, frames);
    Clip own = to_clip(character_.skeleton, frames, clip_name);
    std::ranges::move(own.tracks, &clip.tracks[agent * (character_.skeleton.size() + 1) + 1]);
  });
  if (takes.size() == 1) clip.labels = labels_shown(*library_, takes[0], fps);
  return scene;
}

}  // namespace gambol
