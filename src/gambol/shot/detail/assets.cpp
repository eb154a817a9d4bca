#include "gambol/shot/detail/assets.h"

#include <fmt/core.h>

#include "gambol/edit/detail/standing.h"
#include "gambol/io/joint_map_file.h"

namespace gambol::detail {
namespace {

template <class Entry>
const Entry& entry_of(const std::vector<Entry>& entries, int index, std::string_view what) {
  if (index < 0 || index >= std::ssize(entries))
    throw Error(fmt::format("there is no {} {}", what, index),
                fmt::format("count from 0 among the shot's {}", entries.size()));
  return entries[index];
}

}  // namespace

Assets::Assets(const Shot& shot, std::vector<std::shared_ptr<const MotionGraph>> graphs,
               std::filesystem::path graph_cache, const Monitor& monitor)
    : libraries_(shot.libraries),
      given_graphs_(std::move(graphs)),
      characters_(shot.characters),
      graph_cache_(std::move(graph_cache)) {
  given_graphs_.resize(libraries_.size());
  const auto show = [&](std::string name, Character still) {
    if (!still.parts.empty())
      scenery_.push_back({std::move(name), std::make_shared<const Character>(std::move(still))});
  };
  if (shot.ground) {
    Character still = load_parts(*shot.ground, monitor);
    try {
      ground_.emplace(still);
    } catch (const Error& error) {
      throw error.within({shot.ground->file});
    }
    show("ground", std::move(still));
  }
  for (std::size_t index = 0; index < shot.scenery.size(); ++index)
    show(fmt::format("scenery{}", index), load_parts(shot.scenery[index], monitor));
  if (shot.obstacles.empty()) return;
  obstacles_.emplace(shot.clearance);
  for (std::size_t index = 0; index < shot.obstacles.size(); ++index) {
    const Obstacle& obstacle = shot.obstacles[index];
    obstacles_->add(obstacle);
    if (!obstacle.mesh) continue;
    Character still = load_parts(*obstacle.mesh, monitor);
    obstacles_->add(still);
    const bool shown = shot.ground && shot.ground->file == obstacle.mesh->file && shot.ground->parts.empty();
    if (!shown) show(fmt::format("obstacle{}", index), std::move(still));
  }
  show("obstacles", obstacle_shapes(shot.obstacles));
}

const Tables& Assets::tables(int library, const Monitor& monitor) const {
  const std::scoped_lock lock(guard_);
  if (const auto found = prepared_.find(library); found != prepared_.end()) return found->second.tables;
  std::shared_ptr<const MotionGraph> graph = entry_of(given_graphs_, library, "library");
  if (!graph) graph = std::make_shared<const MotionGraph>(build_graph(libraries_[library], graph_cache_, monitor));
  return prepared_.try_emplace(library, std::move(graph)).first->second.tables;
}

const Cast& Assets::cast(int library, int character, const Monitor& monitor) const {
  const std::scoped_lock lock(guard_);
  const std::pair key(library, character);
  if (const auto found = casts_.find(key); found != casts_.end()) return found->second;
  const Library& clips = tables(library, monitor).graph.library();
  const auto& [file, joint_map] = entry_of(characters_, character, "character");
  if (file.empty()) return casts_.try_emplace(key, clips).first->second;
  try {
    const JointMap map = joint_map.empty() ? JointMap() : read_joint_map(joint_map);
    const Character loaded = load(file, {}, monitor);
    const Cast& cast = casts_.try_emplace(key, clips, loaded, map).first->second;
    warn_of_four_legs(loaded, cast.figure(), {file}, monitor);
    if (cast.scale() > 5 || cast.scale() < 0.05f)
      monitor.warn({file}, fmt::format("its legs are {:.3g} times as long as the performer's; if its unit is wrong, "
                                       "use `gambol convert --unit`",
                                       cast.scale()));
    return cast;
  } catch (const Error& error) {
    throw error.within({file});
  }
}

}  // namespace gambol::detail
