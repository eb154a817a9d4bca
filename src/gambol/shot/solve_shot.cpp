#include "gambol/shot/solve_shot.h"

#include <fmt/core.h>

#include <unordered_set>

#include "gambol/core/files.h"
#include "gambol/shot/detail/actor.h"
#include "gambol/shot/detail/likeness.h"
#include "gambol/shot/detail/production.h"

namespace gambol {
namespace detail {
namespace {

/// Tells the parts of one solve from those of another. It holds no path, since a farm's machines differ in those.
std::uint64_t fingerprint(const Shot& shot, const Roster& roster, const SolveOptions& options) {
  std::error_code missing;
  Chance hash = Chance(shot.seed).of(fmt::format("{} {} {} {} {}", shot.fps, static_cast<int>(options.search),
                                                 options.beam_width, static_cast<int>(options.cost), options.window));
  if (std::filesystem::is_regular_file(shot.file, missing)) hash = hash.of(read_file(shot.file));
  for (const ShotLibrary& library : shot.libraries)
    hash = hash.of(std::lround(1000 * library.density)).of(library.spec.options.mirror ? 1 : 0);
  for (const Member& member : roster.members) {
    hash = hash.of(member.agent.name).of(std::lround(1000 * member.placement.position.sum()));
    for (const Constraint& constraint : member.agent.constraints)
      if (const Vec3* place = place_in(constraint)) hash = hash.of(std::lround(1000 * place->sum()));
  }
  return hash.bits();
}

CrowdReport report_crowd(const Shot& shot, int crowd, const Roster& roster, const Production& production) {
  CrowdReport report{.name = shot.crowds[crowd].name};
  std::unordered_set<const Motion*> motions;
  std::vector<Showing> showings;
  int measured = 0;
  for (std::size_t member = 0; member < roster.members.size(); ++member) {
    const TakeAgent& agent = production.agents[member];
    if (roster.members[member].crowd != crowd || !agent.motion) continue;
    const Findings& findings = *production.findings[member];
    ++report.agents;
    if (const std::span frames(findings.frames_shown); !frames.empty()) {
      const std::span shown = frames.subspan(std::min<std::size_t>(std::lround(agent.start * shot.fps), frames.size()));
      showings.push_back({agent.root(0).translation, *roster.members[member].agent.library,
                          shown.first(std::min<std::size_t>(agent.frame_count(shot.fps), shown.size()))});
    }
    if (!motions.insert(agent.motion.get()).second) continue;
    report.strained += findings.strained ? 1 : 0;
    if (!findings.footing) continue;
    report.pops += findings.pops;
    Footing& mean = report.footing;
    mean.lowest = ++measured == 1 ? findings.footing->lowest : std::min(mean.lowest, findings.footing->lowest);
    for (float Footing::* figure : {&Footing::pace, &Footing::slip, &Footing::planted, &Footing::support})
      mean.*figure += (*findings.footing.*figure - mean.*figure) / static_cast<float>(measured);
  }
  report.motions = static_cast<int>(motions.size());
  report.likeness = measure_likeness(showings);
  return report;
}

void warn_of_other_up_axis(const Shot& shot, const Monitor& monitor) {
  if (shot.ground) return;
  for (const Agent& agent : shot.agents) {
    Eigen::AlignedBox3f places;
    for (const Constraint& constraint : agent.constraints)
      if (const Vec3* place = place_in(constraint)) places.extend(*place);
    if (!places.isEmpty() && places.sizes().y() > 2.5f && places.sizes().z() == 0)
      return monitor.warn({shot.file, 0, position_of(agent, -1).place},
                          "its places differ in y, which is up and is ignored with no ground; the floor is x and z");
  }
}

SolvedShot solve(const Shot& shot, const Assets& assets, const SolveOptions& options, Shard shard,
                 const Monitor& monitor) {
  if (shot.agents.empty() && shot.crowds.empty())
    throw Error("it has no agents", R"(add "agents": [{"name": ..., "constraints": [...]}], or "crowds")");
  warn_of_other_up_axis(shot, monitor);
  const Roster roster = make_roster(shot, assets, monitor);
  Production production = produce(shot, assets, roster, options, shard, monitor);

  SolvedShot solved{.close_calls = std::move(production.close_calls)};
  for (int crowd = 0; crowd < std::ssize(shot.crowds); ++crowd)
    solved.crowds.push_back(report_crowd(shot, crowd, roster, production));
  for (std::size_t index = 0; index < roster.members.size(); ++index) {
    const TakeAgent& agent = production.agents[index];
    if (!agent.motion || !production.reported[index]) continue;
    const Member& member = roster.members[index];
    const Findings& findings = *production.findings[index];
    std::vector<ClipUse> clips = agent.motion->clips();
    std::erase_if(clips,
                  [&](const ClipUse& use) { return use.to <= agent.start || use.from >= agent.start + agent.end(); });
    for (ClipUse& use : clips) {
      use.clip_from += std::max(agent.start - use.from, 0.0);
      use.from = std::max(use.from - agent.start, 0.0);
      use.to = std::min(use.to - agent.start, agent.end());
    }
    solved.agents.push_back({agent.name, member.listed ? "" : shot.crowds[member.crowd].name,
                             !member.agent.locked.empty(), agent.end(), std::move(clips), agent.labels(),
                             findings.strain, *findings.footing, findings.pops});
  }
  std::erase_if(production.agents, [](const TakeAgent& agent) { return !agent.motion; });
  shard.shot = fingerprint(shot, roster, options);
  solved.take = Take({shot.file.empty() ? "take" : shot.file.stem().string(), shot.fps, std::move(production.agents),
                      assets.scenery(), shard});
  return solved;
}

}  // namespace
}  // namespace detail

MotionGraph build_graph(const ShotLibrary& library, const std::filesystem::path& cache, const Monitor& monitor) {
  if (library.spec.clips.empty() && !library.spec.starter)
    throw Error({.place = library.place}, "it names no clips",
                R"(add "library": {"clips": ["mocap/*.bvh"]}, or {"starter": true})");
  return MotionGraph(load_library(library.spec, monitor), {library.density, cache}, monitor);
}

std::size_t count_agents(const Shot& shot) {
  std::size_t count = shot.agents.size();
  for (const Crowd& crowd : shot.crowds) {
    const auto* table = std::get_if<std::vector<CrowdPoint>>(&crowd.start);
    count += table != nullptr && crowd.count == 0 ? table->size() : crowd.count;
  }
  return count;
}

ShotSolver::ShotSolver(const Shot& shot, const std::filesystem::path& graph_cache, const Monitor& monitor)
    : ShotSolver(shot, {}, graph_cache, monitor) {}

ShotSolver::ShotSolver(const Shot& shot, std::vector<std::shared_ptr<const MotionGraph>> graphs,
                       const std::filesystem::path& graph_cache, const Monitor& monitor)
    : assets_(std::make_shared<const detail::Assets>(shot, std::move(graphs), graph_cache, monitor)) {}

SolvedShot ShotSolver::solve(const Shot& shot, SolveOptions options, Shard shard, const Monitor& monitor) const {
  if (shard.index < 0 || shard.index >= shard.count)
    throw Error(fmt::format("there is no shard {} of {}", shard.index, shard.count),
                "count shards from 0, as in 0/4 to 3/4");
  options.fps = shot.fps;
  options.seed = shot.seed;
  options.ground = assets_->ground();
  detail::check(options);
  try {
    return detail::solve(shot, *assets_, options, shard, monitor);
  } catch (const Error& error) {
    throw error.within({shot.file});
  }
}

}  // namespace gambol
