#include "server/shot_packets.h"

#include <fmt/core.h>

#include <utility>

#include "server/scene_data.h"

namespace gambol::server {
namespace {

constexpr double kCrowdMatrices = 2.8e6;  // 134 MB, in the page and again on its graphics card.
constexpr double kFullCrowdRate = 15, kLeastCrowdRate = 7.5, kCrowdPathRate = 4;

int frames_at(double seconds, double fps) { return static_cast<int>(std::ceil(seconds * fps - 1e-3)) + 1; }

/// Works for a TakeAgent, in the world, and for a Motion, in its own space.
Json path_json(PacketWriter& packet, const auto& mover, double seconds, double fps) {
  std::vector<Vec3> points(frames_at(seconds, fps));
  for (int frame = 0; frame < std::ssize(points); ++frame) points[frame] = mover.root(frame / fps).translation;
  Json path = {{"fps", fps}};
  path["points"] = packet.add(points);
  return path;
}

Json poses_json(PacketWriter& packet, const auto& mover, const Role& role, double seconds, double fps) {
  return motion_json(packet, role.figure.skeleton, 0, fps, frames_at(seconds, fps),
                     [&](double time, std::span<Transform> pose) { mover.evaluate(time, pose); });
}

Json live_poses_json(PacketWriter& packet, const LiveAgent& live, double fps) {
  const Frames& poses = live.poses;
  if (poses.empty()) return poses_json(packet, live.agent, live.agent.role(), live.agent.end(), std::min(fps, 30.0));
  const int stride = static_cast<int>(std::ceil(poses.fps() / 30 - 1e-3));
  const int count = (poses.size() + stride - 2) / stride + 1;
  return motion_json(packet, live.agent.role().figure.skeleton, 0, poses.fps() / stride, count,
                     [&](double time, std::span<Transform> pose) {
                       std::ranges::copy(poses[std::min<int>(std::lround(time * poses.fps()), poses.size() - 1)],
                                         pose.begin());
                     });
}

Json live_agent_json(PacketWriter& packet, const LiveAgent& live, double fps) {
  const TakeAgent& agent = live.agent;
  const double end = agent.end();
  Json json = {
      {"name", agent.name}, {"end", end}, {"heading", agent.placement.heading}, {"size", agent.placement.size}};
  json["position"] = point_json(agent.placement.position);
  json["motion"] = live_poses_json(packet, live, fps);
  json["path"] = path_json(packet, agent, end, fps);
  json["times"] = live.constraint_times;
  json["strain"] = packet.add(live.strain);
  for (const char* list : {"clips", "labels", "strained"}) json[list] = Json::array();
  for (const ClipUse& use : agent.motion->clips())
    json["clips"].push_back({{"name", use.clip},
                             {"mirrored", use.mirrored},
                             {"from", use.from - agent.start},
                             {"to", use.to - agent.start},
                             {"clipFrom", use.clip_from}});
  for (const Label& label : agent.labels())
    json["labels"].push_back({{"name", label.name}, {"from", label.from}, {"to", label.to}});
  for (const StrainedSpan& span : live.strained)
    json["strained"].push_back({{"from", span.from}, {"to", span.to}, {"level", span.level}, {"cause", span.cause}});
  return json;
}

Json live_relation_json(const LiveRelation& relation) {
  Json json = {{"number", relation.number}};
  for (const int end : {0, 1}) {
    const auto& [from, to, heading] = relation.ends[end];
    json[end == 0 ? "a" : "b"] = {{"from", from}, {"to", to}, {"heading", heading}};
  }
  return json;
}

Json shot_error_json(const Error& error) try { throw error; } catch (const Error&) {
  return current_failure();
}

}  // namespace

int ShotPackets::rig_number(PacketWriter& packet, Json& head, const std::shared_ptr<const Character>& character) {
  const auto [entry, is_new] = sent_.try_emplace(character, rigs_);
  if (is_new) head["rigs"][std::to_string(rigs_++)] = rig_json(packet, *character);
  used_.insert(*entry);
  return entry->second;
}

void ShotPackets::add_crowds(PacketWriter& packet, Json& head, const LiveAnswer& answer) {
  std::map<const Motion*, int> numbers;
  std::vector<const Motion*> motions;
  std::vector<std::vector<float>> rows;
  std::string content;
  double matrices_a_hertz = 0;
  for (const LiveCrowd& crowd : answer.crowds) {
    std::vector<float>& row = rows.emplace_back();
    for (const TakeAgent& agent : crowd.agents) {
      const auto [entry, is_new] = numbers.try_emplace(agent.motion.get(), motions.size());
      if (is_new) {
        motions.push_back(agent.motion.get());
        matrices_a_hertz += agent.motion->duration() * agent.role().figure.skeleton.size();
        content += fmt::format("{} {}", rig_number(packet, head, agent.role().character), agent.motion->curves());
        for (const Piece& piece : agent.motion->schedule())
          content += fmt::format("{} {} {} ", piece.reel->key, piece.first, piece.count);
      }
      const auto& [position, heading, size] = agent.placement;
      row.insert(row.end(), {position.x(), position.y(), position.z(), heading, size, agent.start, agent.pace,
                             static_cast<float>(agent.end()), static_cast<float>(entry->second)});
    }
    content.append(crowd.name).append(reinterpret_cast<const char*>(row.data()), row.size() * sizeof(float));
  }
  if (const std::size_t hash = std::hash<std::string>()(content); std::exchange(crowds_sent_, hash) == hash) return;

  Json crowds = {{"groups", Json::array()}, {"motions", Json::array()}};
  for (std::size_t crowd = 0; crowd < rows.size(); ++crowd) {
    Json& group = crowds["groups"].emplace_back(Json{{"name", answer.crowds[crowd].name}});
    group["agents"] = packet.add(rows[crowd]);
  }
  // Motions that there is no room for even at the least rate get only their paths.
  const double fps = std::clamp(kCrowdMatrices / std::max(matrices_a_hertz, 1.0), kLeastCrowdRate, kFullCrowdRate);
  double room = kCrowdMatrices * 1.001;
  for (const Motion* motion : motions) {
    const Role& role = *motion->role();
    Json json = {{"rig", sent_.at(role.character)}};
    json["path"] = path_json(packet, *motion, motion->duration(), kCrowdPathRate);
    room -= motion->duration() * fps * role.figure.skeleton.size();
    if (room >= 0) json["poses"] = poses_json(packet, *motion, role, motion->duration(), fps);
    crowds["motions"].push_back(std::move(json));
  }
  head["crowds"] = std::move(crowds);
}

std::string ShotPackets::bytes(const LiveAnswer& answer) {
  constexpr std::array kKinds = {"bent", "searched", "settled"};
  const bool is_settled = answer.kind == LiveAnswer::Kind::Settled;
  if (is_settled) used_.clear();
  PacketWriter packet;
  Json head = {{"kind", kKinds[static_cast<int>(answer.kind)]}, {"edit", answer.edit}, {"fps", answer.fps}};
  Json agents = Json::array(), relations = Json::array(), scenery = Json::array(), labels = Json::array();
  for (const LiveAgent& agent : answer.agents) {
    const int rig = rig_number(packet, head, agent.agent.role().character);
    agents.emplace_back(live_agent_json(packet, agent, answer.fps))["rig"] = rig;
  }
  for (const LiveRelation& relation : answer.relations) relations.push_back(live_relation_json(relation));
  for (const Scenery& piece : answer.scenery)
    scenery.push_back({{"name", piece.name}, {"rig", rig_number(packet, head, piece.character)}});
  for (const LiveLabel& label : answer.labels) labels.push_back({{"name", label.name}, {"action", label.action}});
  head["agents"] = std::move(agents);
  head["relations"] = std::move(relations);
  head["scenery"] = std::move(scenery);
  head["labels"] = std::move(labels);
  head["warnings"] = answer.warnings;
  if (answer.error) head["error"] = shot_error_json(*answer.error);
  if (is_settled && !answer.error) {
    add_crowds(packet, head, answer);
    sent_ = used_;
    head["kept"] = Json::array();
    for (const auto& [character, number] : sent_) head["kept"].push_back(number);
  }
  return packet.bytes(head);
}

}  // namespace gambol::server
