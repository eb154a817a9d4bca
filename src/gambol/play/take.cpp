#include "gambol/play/take.h"

#include <fmt/core.h>

#include <numeric>

#include "gambol/core/pattern.h"
#include "gambol/core/text.h"

namespace gambol {
namespace {

constexpr double kMostFrames = 1 << 24;

void check(const TakeAgent& agent, double fps) {
  const auto need = [&](bool holds, const char* cause, const char* remedy) {
    if (!holds) throw Error({.place = fmt::format("agent \"{}\"", agent.name)}, cause, remedy);
  };
  const Placement& placement = agent.placement;
  need(agent.motion != nullptr, "it has no motion", "give it one");
  need(placement.position.allFinite() && std::isfinite(placement.heading) && std::isfinite(agent.start),
       "its place, heading or start is not finite", "give it numbers");
  need(placement.size > 0 && std::isfinite(placement.size) && agent.pace > 0 && std::isfinite(agent.pace),
       "its size or pace is not a positive number", "give 1 to leave them as they are");
  need(agent.duration >= 0 && agent.end() * fps < kMostFrames, "its duration is negative or beyond all reason",
       "give it the seconds that it moves for");
}

/// A crowd's name stands for "NAME.0", "NAME.1" and so on.
bool in_crowd(std::string_view crowd, std::string_view name) {
  return name.size() > crowd.size() + 1 && name.starts_with(crowd) && name[crowd.size()] == '.' &&
         name.find_first_not_of("0123456789", crowd.size() + 1) == std::string_view::npos;
}

void require_all_shards(std::span<const Take> parts, std::span<const std::string> sources) {
  const auto same_shot = [](const Take& a, const Take& b) {
    return a.shard().shot == b.shard().shot && a.shard().count == b.shard().count;
  };
  const auto fellows = [&](const Take& one) {
    return std::ranges::count_if(parts, [&](const Take& other) { return same_shot(one, other); });
  };
  const Take& usual = *std::ranges::max_element(parts, {}, fellows);
  const int count = usual.shard().count;
  std::vector<int> holders(count, -1);
  for (int part = 0; part < std::ssize(parts); ++part) {
    const Shard& shard = parts[part].shard();
    const std::string& other = sources[&usual - parts.data()];
    if (shard.count != count)
      throw Error({sources[part]},
                  fmt::format("this is shard {}/{}, but {} is one of {}", shard.index, shard.count, other, count),
                  "leave it out, or solve all shards with the same N");
    if (!same_shot(parts[part], usual))
      throw Error({sources[part]}, fmt::format("this is a shard of another shot than {} is", other),
                  "solve all shards from the same shot file, clips, seed and options");
    if (const int twin = std::exchange(holders[shard.index], part); twin >= 0)
      throw Error({sources[part]}, fmt::format("shard {}/{} is also in {}", shard.index, count, sources[twin]),
                  "name each shard once");
  }
  std::vector<std::string> missing;
  for (int index = 0; index < count; ++index)
    if (holders[index] < 0) missing.push_back(fmt::format("{}/{}", index, count));
  if (!missing.empty())
    throw Error(fmt::format("{} {} {} missing", missing.size() == 1 ? "shard" : "shards", listed(missing),
                            missing.size() == 1 ? "is" : "are"),
                fmt::format("add the result of `gambol solve --shard {}`{}", missing[0],
                            missing.size() == 1 ? "" : " and the others"));
}

}  // namespace

double TakeAgent::end() const { return std::clamp<double>((motion->duration() - start) / pace, 0, duration); }

int TakeAgent::frame_count(double fps) const {
  const double steps = end() * fps;
  if (!(fps > 0 && steps < kMostFrames))
    throw Error(fmt::format("agent \"{}\" cannot be sampled at {:g} frames a second", name, fps),
                "use a lower but positive rate");
  return static_cast<int>(std::ceil(steps - 0.01)) + 1;
}

Frames TakeAgent::frames(double fps) const {
  Frames poses(role().figure.skeleton.size(), fps, frame_count(fps));
  for (int frame = 0; frame < poses.size(); ++frame) evaluate(frame / fps, poses[frame]);
  return poses;
}

std::vector<Label> TakeAgent::labels() const {
  std::vector<Label> labels = motion->labels();
  for (Label& label : labels)
    for (double* time : {&label.from, &label.to}) *time = std::clamp((*time - start) / pace, 0.0, end());
  std::erase_if(labels, [](const Label& label) { return label.to <= label.from; });
  return labels;
}

Take::Take(TakeSetup setup) : setup_(std::move(setup)), by_name_(setup_.agents.size()) {
  if (!(fps() > 0 && fps() <= 1e6))
    throw Error(fmt::format("a take has {:g} frames a second", fps()), "give it a positive rate");
  if (shard().index < 0 || shard().index >= shard().count || shard().count > 1 << 24)
    throw Error(fmt::format("there is no shard {}/{}", shard().index, shard().count), "count shards from 0 to N - 1");
  for (const Scenery& piece : scenery())
    if (!piece.character) throw Error("scenery \"" + piece.name + "\" has no meshes", "give it some");
  std::vector<TakeAgent>& agents = setup_.agents;
  for (const TakeAgent& agent : agents) {
    check(agent, fps());
    duration_ = std::max(duration_, (agent.frame_count(fps()) - 1) / fps());
  }
  std::ranges::sort(agents, {}, [](const TakeAgent& agent) { return std::tie(agent.order, agent.name); });
  const auto name_of = [&](std::uint32_t index) -> const std::string& { return agents[index].name; };
  std::iota(by_name_.begin(), by_name_.end(), 0);
  std::ranges::sort(by_name_, {}, name_of);
  if (const auto twin = std::ranges::adjacent_find(by_name_, {}, name_of); twin != by_name_.end())
    throw Error(fmt::format("two agents are called \"{}\"", name_of(*twin)), "give each a name of its own");
}

const TakeAgent* Take::find(std::string_view name) const {
  const auto name_of = [&](std::uint32_t index) { return std::string_view(agents()[index].name); };
  const auto found = std::ranges::lower_bound(by_name_, name, {}, name_of);
  return found != by_name_.end() && name_of(*found) == name ? &agents()[*found] : nullptr;
}

Take Take::select(std::span<const std::string> patterns) const {
  if (patterns.empty()) return *this;
  TakeSetup chosen{name(), fps(), {}, scenery(), shard()};
  std::vector<bool> used(patterns.size());
  for (const TakeAgent& agent : agents()) {
    bool wanted = false;
    for (std::size_t index = 0; index < patterns.size(); ++index)
      if (const std::string& pattern = patterns[index];
          pattern == agent.name || matches_pattern(pattern, agent.name) || in_crowd(pattern, agent.name))
        used[index] = wanted = true;
    if (wanted) chosen.agents.push_back(agent);
  }
  if (const auto idle = std::find(used.begin(), used.end(), false); idle != used.end()) {
    const std::string& pattern = patterns[idle - used.begin()];
    std::vector<std::string> names(agents().size());
    std::ranges::transform(agents(), names.begin(), &TakeAgent::name);
    throw Error(fmt::format("no agent matches \"{}\"", pattern),
                names.empty()
                    ? "use a take that has agents"
                    : fmt::format("the nearest is \"{}\", of {}", nearest_word(pattern, names), listed(names, 6)));
  }
  return Take(std::move(chosen));
}

Take gather(std::span<const Take> parts, std::span<const std::string> sources) {
  if (parts.empty() || parts.size() != sources.size())
    throw Error("there are no parts to gather", "name the take of every shard");
  require_all_shards(parts, sources);
  const Take& first = *std::ranges::min_element(parts, {}, [](const Take& part) { return part.shard().index; });
  TakeSetup whole{first.name(), first.fps(), {}, first.scenery(), {.shot = first.shard().shot}};
  for (const Take& part : parts) whole.agents.insert(whole.agents.end(), part.agents().begin(), part.agents().end());
  return Take(std::move(whole));
}

}  // namespace gambol
