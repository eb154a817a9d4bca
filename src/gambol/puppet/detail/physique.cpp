#include "gambol/puppet/detail/physique.h"

#include <fmt/core.h>

#include "gambol/core/text.h"
#include "gambol/puppet/detail/outline.h"
#include "gambol/puppet/mocap.h"

namespace gambol::puppet {
namespace {

constexpr std::array<const char*, 2> kSides{"left_", "right_"};
constexpr std::array<const char*, 3> kLeg{"hip", "knee", "foot"};
constexpr std::array<const char*, 3> kArm{"shoulder", "elbow", "hand"};

using Edge = std::pair<int, int>;

std::vector<std::string> missing_names(const Handles& handles) {
  std::vector<std::string> names{"hips", "neck"};
  for (const std::string side : kSides)
    for (const char* part : kLeg) names.push_back(side + part);
  std::erase_if(names, [&](const std::string& name) { return handles.find(name) >= 0; });
  return names;
}

std::set<Edge> rim_edges(const FlatMesh& mesh) {
  std::set<Edge> edges;
  for (const auto& triangle : mesh.triangles)
    for (int corner = 0; corner < 3; ++corner) {
      const int from = triangle[corner], to = triangle[(corner + 1) % 3];
      if (edges.erase({to, from}) == 0) edges.emplace(from, to);
    }
  return edges;
}

float room_at(const Vec2& point, const FlatMesh& mesh, const std::set<Edge>& rim) {
  float least = std::numeric_limits<float>::max();
  for (const auto& [from, to] : rim)
    least = std::min(least, distance_to_segment(point, mesh.vertices[from], mesh.vertices[to]));
  return least;
}

std::optional<DrawnLimb> measure_limb(const Rig& rig, const std::set<Edge>& rim, const std::string& side,
                                      const std::array<const char*, 3>& parts) {
  DrawnLimb limb;
  for (int joint = 0; joint < 3; ++joint) {
    limb.handles[joint] = rig.handles.find(side + parts[joint]);
    if (limb.handles[joint] < 0) return std::nullopt;
    limb.at[joint] = rig.handles.points[limb.handles[joint]].at;
  }
  const float radius =
      (room_at(limb.at[1], rig.mesh, rim) + room_at(limb.at[0] + 0.6f * limb.upper(), rig.mesh, rim)) / 2;
  limb.supple = std::clamp(radians(13) * limb.length() / radius, radians(35), radians(115));
  for (const auto& [vertex, next] : rim) {
    const Vec2 past = rig.mesh.vertices[vertex] - limb.at[2];
    if (rig.influences[std::size_t{Rig::kInfluences} * vertex].slot == limb.handles[2])
      limb.beyond = std::max(limb.beyond, past.norm());
  }
  return limb;
}

/// The rim that is nearer to this leg's foot than to the other's, from most of the way down the shin.
void find_sole(DrawnLeg& leg, const DrawnLeg& other, const FlatMesh& mesh, const std::set<Edge>& rim) {
  const auto gap = [](const DrawnLeg& to, const Vec2& point) {
    return std::min(distance_to_segment(point, to.at[1], to.at[2]),
                    distance_to_segment(point, to.at[2], to.at[2] + to.to_toe));
  };
  const float reach = 2.5f * room_at(leg.at[2], mesh, rim) + 0.25f * leg.length();
  for (const auto& [vertex, next] : rim) {
    const Vec2& point = mesh.vertices[vertex];
    const bool is_low =
        (point - leg.at[2]).dot(leg.lower()) > -0.4f * leg.lower().squaredNorm() || point.y() > leg.at[2].y();
    if (is_low && gap(leg, point) < std::min(gap(other, point), reach)) leg.sole.emplace_back(point - leg.at[2]);
  }
}

}  // namespace

bool has_human_skeleton(const Handles& handles) { return missing_names(handles).empty(); }

float DrawnLeg::depth(float turn) const {
  const Vec2 down = limb_way(turn);
  float most = 0;
  for (const Vec2& point : sole) most = std::max(most, point.dot(down));
  return most;
}

Physique::Physique(const Rig& rig)
    : hips(rig.handles.find("hips")), neck(rig.handles.find("neck")), head(rig.handles.find("head")) {
  if (const std::vector<std::string> missing = missing_names(rig.handles); !missing.empty())
    throw Error("the puppet has no human skeleton for a clip to move",
                "ask for a human one, or add handles named " + listed(missing));
  const std::set<Edge> rim = rim_edges(rig.mesh);
  const auto at = [&](int handle) { return rig.handles.points[handle].at; };
  for (int side = 0; side < 2; ++side) {
    DrawnLeg& leg = legs[side];
    static_cast<DrawnLimb&>(leg) = measure_limb(rig, rim, kSides[side], kLeg).value_or(DrawnLimb{});
    leg.toe = rig.handles.find(std::string(kSides[side]) + "toe");
    if (leg.toe >= 0) leg.to_toe = at(leg.toe) - leg.at[2];
    if (auto& arm = arms[side] = measure_limb(rig, rim, kSides[side], kArm))
      arm->outward = arm->at[0].x() + arm->at[1].x() > 2 * at(neck).x() ? 1 : -1;
  }
  legs[0].outward = legs[0].at[0].x() + legs[0].at[1].x() >= legs[1].at[0].x() + legs[1].at[1].x() ? 1 : -1;
  legs[1].outward = -legs[0].outward;
  for (int side = 0; side < 2; ++side) find_sole(legs[side], legs[1 - side], rig.mesh, rim);
  girth = std::max(room_at(at(hips), rig.mesh, rim), room_at((at(hips) + at(neck)) / 2, rig.mesh, rim));
}

}  // namespace gambol::puppet
