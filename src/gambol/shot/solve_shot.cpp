#include "gambol/shot/solve_shot.h"

#include "gambol/io/joint_map_file.h"
#include "gambol/shot/cast.h"

namespace gambol {
namespace {

Cast cast_for(const Shot& shot, const Library& library, const Monitor& monitor) {
  if (shot.character.empty()) return Cast(library);
  try {
    return {library, load(shot.character, {}, monitor),
            shot.joint_map.empty() ? JointMap() : read_joint_map(shot.joint_map)};
  } catch (const Error& error) {
    throw error.within({shot.character});
  }
}

}  // namespace

MotionGraph build_graph(const Shot& shot, const std::filesystem::path& cache, const Monitor& monitor) {
  if (shot.library.clips.empty() && !shot.library.starter)
    throw Error({shot.file}, "it names no clips", R"(add "library": {"clips": ["mocap/*.bvh"]}, or {"starter": true})");
  try {
    return MotionGraph(load_library(shot.library, monitor), {shot.density, cache}, monitor);
  } catch (const Error& error) {
    throw error.within({shot.file});
  }
}

SolvedShot solve_shot(const Shot& shot, const MotionGraph& graph, SolveOptions options, const Monitor& monitor) {
  if (shot.agents.empty())
    throw Error({shot.file}, "it has no agents", R"(add "agents": [{"name": ..., "constraints": [...]}])");
  const Library& library = graph.library();
  const Cast cast = cast_for(shot, library, monitor);
  options.fps = shot.fps;
  options.seed = shot.seed;
  options.scale = cast.scale();
  Monitor in_shot = monitor;
  in_shot.on_warning = [&](const std::string& message) { monitor.warn({shot.file}, message); };
  std::vector<AgentTake> takes;
  try {
    takes = Solver(graph).solve(shot.agents, options, in_shot);
  } catch (const Error& error) {
    throw error.within({shot.file});
  }

  std::vector<AgentReport> reports(takes.size());
  const auto measure = [&](std::size_t index, const Frames& frames) {
    const AgentTake& agent = takes[index];
    const Figure& figure = cast.figure();
    reports[index] = {
        agent.name,
        (frames.size() - 1) / shot.fps,
        clips_used(library, agent, shot.fps),
        labels_shown(library, agent, shot.fps),
        agent.strain,
        measure_footing(trace_feet(figure, frames)),
        static_cast<int>(find_pops(figure.skeleton, frames, landmark_joints(figure.body), figure.size).size())};
  };
  Character scene =
      cast.stage(takes, shot.fps, shot.file.empty() ? "take" : shot.file.stem().string(), monitor, measure);
  return {std::move(scene), std::move(reports)};
}

}  // namespace gambol
