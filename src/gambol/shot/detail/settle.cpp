#include "gambol/shot/detail/settle.h"

#include <fmt/core.h>

#include <set>

#include "gambol/shot/detail/grouping.h"
#include "gambol/shot/detail/production.h"

namespace gambol::detail {
namespace {

std::string file_words(const std::filesystem::path& file, std::optional<double> unit, std::optional<UpAxis> up) {
  return fmt::format("|{} {} {}", file.string(), unit.value_or(0), up ? static_cast<int>(*up) : -1);
}

/// Equal for libraries that can share their graph.
std::string clips_named(const ShotLibrary& library) {
  std::string words =
      fmt::format("|library {} {} {}", library.density, library.spec.starter, library.spec.options.mirror);
  for (const ClipEntry& entry : library.spec.clips) {
    words += file_words(entry.files, entry.load.unit, entry.load.up) +
             fmt::format(" {} {} {}", entry.clip, entry.from.value_or(-1), entry.to.value_or(-1));
    for (const Label& label : entry.labels)
      words += fmt::format(" {} {} {} {}", label.name, label.from, label.to, label.peak.value_or(-1));
  }
  return words;
}

/// Equal for shots that can share their Assets.
std::string assets_named(const Shot& shot) {
  std::string words = fmt::format("{}", shot.clearance);
  const auto add_mesh = [&](const char* use, const MeshParts& mesh) {
    words += use + file_words(mesh.file, mesh.unit, mesh.up);
    for (const std::string& part : mesh.parts) words += " " + part;
  };
  for (const ShotLibrary& library : shot.libraries) words += clips_named(library);
  for (const auto& [file, joint_map] : shot.characters) words += "|character " + file.string() + joint_map.string();
  if (shot.ground) add_mesh("|ground", *shot.ground);
  for (const MeshParts& mesh : shot.scenery) add_mesh("|scenery", mesh);
  for (const Obstacle& obstacle : shot.obstacles) {
    words += fmt::format("|obstacle {} {} {}", obstacle.closed, obstacle.radius, obstacle.height);
    for (const Vec3& point : obstacle.points) words += fmt::format(" {} {} {}", point.x(), point.y(), point.z());
    if (obstacle.mesh) add_mesh("", *obstacle.mesh);
  }
  return words;
}

std::set<int> libraries_played(const Shot& shot) {
  std::set<int> played;
  for (const Crowd& crowd : shot.crowds) played.insert(crowd.library);
  for (const Agent& agent : shot.agents)
    if (agent.locked.empty() && (agent.library || shot.crowds.empty())) played.insert(agent.library.value_or(0));
  if (const LibrarySpec& own = shot.libraries[0].spec; own.starter || !own.clips.empty()) played.insert(0);
  return played;
}

}  // namespace

Settlement Settler::settle(const Shot& shot, const Monitor& monitor) {
  Settlement settlement{{.kind = LiveAnswer::Kind::Settled, .fps = shot.fps}};
  std::mutex guard;
  Monitor collecting = monitor;
  collecting.on_warning = [&](const std::string& message) {
    const std::scoped_lock lock(guard);
    settlement.answer.warnings.push_back(message);
  };
  try {
    load(shot, collecting, settlement.answer);
    solve(shot, collecting, settlement);
  } catch (const Error& error) {
    settlement.answer.error = error.within({shot.file});
  }
  std::ranges::sort(settlement.answer.warnings);
  return settlement;
}

void Settler::load(const Shot& shot, const Monitor& monitor, LiveAnswer& answer) {
  if (std::string named = assets_named(shot); named != loaded_) {
    std::vector<std::shared_ptr<const MotionGraph>> graphs(shot.libraries.size());
    for (const int library : libraries_played(shot)) {
      auto& graph = graphs_[clips_named(shot.libraries[library])];
      if (!graph)
        graph = std::make_shared<const MotionGraph>(build_graph(shot.libraries[library], graph_cache_, monitor));
      graphs[library] = graph;
    }
    std::erase_if(graphs_, [&](const auto& kept) { return std::ranges::count(graphs, kept.second) == 0; });
    assets_ = std::make_shared<const Assets>(shot, std::move(graphs), graph_cache_, monitor);
    loaded_ = std::move(named);
  }
  answer.scenery = assets_->scenery();
  for (const int library : libraries_played(shot)) {
    const Repertoire& repertoire = assets_->tables(library, monitor).repertoire;
    for (std::size_t label = 0; label < repertoire.labels.size(); ++label)
      if (const std::string& name = repertoire.labels[label];
          !name.empty() && std::ranges::count(answer.labels, name, &LiveLabel::name) == 0)
        answer.labels.push_back({name, (repertoire.actions >> label & 1) != 0});
  }
}

void Settler::solve(const Shot& shot, const Monitor& monitor, Settlement& settlement) const {
  const Assets& assets = *assets_;
  const Roster roster = make_roster(shot, assets, monitor);
  const SolveOptions options{.fps = shot.fps, .seed = shot.seed, .ground = assets.ground()};
  Production production = produce(shot, assets, roster, options, {}, monitor, Purpose::Editing);

  LiveAnswer& answer = settlement.answer;
  std::vector<bool> in_troupe(roster.members.size());
  for (Group& group : find_groups(roster, shot.relations)) {
    if (!production.findings[group.members[0]]->actor) continue;
    Troupe& troupe = settlement.troupes.emplace_back(Troupe{assets_, {}, std::move(group.links)});
    for (const int member : group.members) {
      in_troupe[member] = true;
      troupe.written.push_back(roster.members[member].agent);
      troupe.actors.push_back(*production.findings[member]->actor);
      troupe.settled.push_back(production.agents[member]);
    }
    troupe.tell(answer, true);
  }
  for (const Crowd& crowd : shot.crowds) answer.crowds.push_back({crowd.name});
  for (std::size_t member = 0; member < in_troupe.size(); ++member)
    if (!in_troupe[member])
      answer.crowds[roster.members[member].crowd].agents.push_back(std::move(production.agents[member]));
  if (const std::vector<CloseCall>& calls = production.close_calls; !calls.empty())
    monitor.warn({},
                 fmt::format("{} close calls are left, the first between {} and {} at {:.1f} s; more room or time "
                             "would let them pass",
                             calls.size(), calls[0].a, calls[0].b.empty() ? "an obstacle" : calls[0].b, calls[0].time));
}

}  // namespace gambol::detail
