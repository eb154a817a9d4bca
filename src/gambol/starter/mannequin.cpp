#include "gambol/starter/mannequin.h"

#include "gambol/rig/body.h"
#include "gambol/starter/detail/loft.h"

namespace gambol {
namespace {

using detail::add_loft;
using detail::smoothed;
using detail::Station;
using detail::Weigher;

constexpr int kShell = 0;
constexpr int kTrim = 1;

// Sizes below are in metres on a figure with these measures, and are scaled to the one at hand.
constexpr float kLegLength = 0.85f;
constexpr float kTrunkLength = 0.50f;  // From the hip joints to the shoulder joints.
constexpr float kHalfShoulders = 0.18f;
constexpr float kHalfHips = 0.09f;

Weigher rigid(int joint) {
  return [joint](const Vec3&) { return std::vector<Influence>{{joint, 1}}; };
}

/// Shapes a mesh round a skeleton. Influences name joints until `make_mannequin` turns them into slots.
class Sculptor {
 public:
  Sculptor(const Skeleton& skeleton, const Body& body) : skeleton_(skeleton), body_(body) {
    const Pose rest = skeleton.rest_pose();
    world_ = world_matrices(skeleton, rest);
    forward_ = from_ground(direction_of(facing(skeleton, body, rest)));
    left_ = up_.cross(forward_);
    const float legs = leg_length(skeleton, body);
    pelvis_ = (at(body.legs[kLeft].upper) + at(body.legs[kRight].upper)) / 2;
    shoulders_ = pelvis_ + up_ * (legs * kTrunkLength / kLegLength);
    Vec3 seen = shoulders_;
    if (has_arms())
      seen = (at(body.arms[kLeft].upper) + at(body.arms[kRight].upper)) / 2;
    else if (body.head >= 0)
      seen = pelvis_ + 0.76f * (at(body.head) - pelvis_);
    if (seen.y() > pelvis_.y() + 0.1f * legs) shoulders_ = seen;
    size_ = (legs + (shoulders_ - pelvis_).norm()) / (kLegLength + kTrunkLength);
    if (!(size_ > 0) || !std::isfinite(size_))
      throw Error("the skeleton's legs have no length, so no mannequin fits it", "give its joints offsets");
    chest_ = body.chest >= 0 ? body.chest : body.head >= 0 ? std::max(skeleton.parent(body.head), 0) : body.hips;
    mesh_.name = "Mannequin";
    mesh_.influences_per_vertex = 4;
  }

  Mesh sculpt() && {
    add_trunk();
    add_head();
    for (const int side : {kLeft, kRight}) {
      add_leg(body_.legs[side]);
      add_shoe(body_.legs[side]);
      if (body_.arms[side].upper >= 0) add_arm(body_.arms[side]);
    }
    mesh_.normals.values = vertex_normals(mesh_, mesh_.positions);
    return std::move(mesh_);
  }

 private:
  [[nodiscard]] Vec3 at(int joint) const { return world_[joint].translation(); }
  [[nodiscard]] bool has_arms() const { return body_.arms[kLeft].upper >= 0 && body_.arms[kRight].upper >= 0; }

  /// Hands a surface on from `first` to each joint down to `last`, as it passes that joint along `direction`.
  /// No hand-over comes before the point `earliest`.
  [[nodiscard]] Weigher chain(int first, int last, const Vec3& direction, const Vec3& earliest, float blend) const {
    std::vector<int> joints;
    if (skeleton_.is_below(last, first))
      for (int joint = last; joint != first; joint = skeleton_.parent(joint)) joints.insert(joints.begin(), joint);
    return [=, this, unit = Vec3(direction.normalized())](const Vec3& vertex) {
      std::vector<Influence> influences{{first, 1}};
      float start = earliest.dot(unit);
      for (const int joint : joints) {
        start = std::max(start, at(joint).dot(unit));
        const float passed = smoothstep((vertex.dot(unit) - start) / (blend * size_) + 0.5f);
        influences.back().weight -= passed;
        influences.push_back({joint, passed});
      }
      return influences;
    };
  }

  void add_ball(int joint, float radius) {
    add_loft(mesh_,
             {at(joint), up_ * radius * size_, forward_, radius * size_, detail::sphere_stations(8), 14, 0, kTrim},
             rigid(joint));
  }

  void add_segment(int from, int to, const std::vector<Station>& controls) {
    const Vec3 axis = at(to) - at(from);
    add_loft(mesh_, {at(from), axis, forward_, size_, smoothed(controls), 14},
             chain(from, skeleton_.parent(to), axis, at(from), 0.15f));
  }

  /// How wide a pair of joints is for this figure's size, as a factor.
  [[nodiscard]] float breadth(int left, int right, float usual_half) const {
    return std::clamp((at(left) - at(right)).norm() / (2 * usual_half * size_), 0.8f, 1.35f);
  }

  void add_trunk() {
    const float hips = (1 + breadth(body_.legs[kLeft].upper, body_.legs[kRight].upper, kHalfHips)) / 2;
    const float top = has_arms() ? breadth(body_.arms[kLeft].upper, body_.arms[kRight].upper, kHalfShoulders) : 1;
    const float waist = (hips + top) / 2;
    const Vec3 axis = shoulders_ - pelvis_;
    const Weigher spine = chain(body_.hips, chest_, axis, pelvis_ + 0.24f * axis, 0.18f);
    const Weigher weigh = [&](const Vec3& vertex) {
      std::vector<Influence> influences = spine(vertex);
      if (!has_arms()) return influences;
      // The corners of the chest go with the collar bones, so that a shrug leaves no gap.
      const float out = (vertex - shoulders_).dot(left_) / (kHalfShoulders * top * size_);
      const float height = (vertex - pelvis_).dot(axis) / axis.squaredNorm();
      const float share = smoothstep((std::abs(out) - 0.2f) / 0.8f) * smoothstep((height - 0.65f) / 0.3f);
      for (Influence& influence : influences) influence.weight *= 1 - share;
      influences.push_back({skeleton_.parent(body_.arms[out > 0 ? kLeft : kRight].upper), share});
      return influences;
    };
    const auto add = [&](const std::vector<Station>& controls, int material) {
      add_loft(mesh_, {pelvis_, axis, forward_, size_, smoothed(controls), 20, 0.16f, material}, weigh);
    };
    add({{-0.19f, 0, 0, 0},
         {-0.19f, 0.04f, 0.06f, -0.005f},
         {-0.05f, 0.13f * hips, 0.108f, -0.014f},
         {0.10f, 0.162f * hips, 0.108f, -0.012f},
         {0.27f, 0.135f * hips, 0.09f, 0},
         {0.30f, 0.11f * hips, 0.075f, 0},
         {0.30f, 0, 0, 0}},
        kShell);
    add({{0.15f, 0, 0, 0},
         {0.15f, 0.12f * waist, 0.082f, 0},
         {0.33f, 0.112f * waist, 0.08f, 0.002f},
         {0.55f, 0.115f * waist, 0.084f, 0.004f},
         {0.55f, 0, 0, 0}},
        kTrim);
    add({{0.37f, 0, 0, 0},
         {0.37f, 0.11f * waist, 0.08f, 0.004f},
         {0.42f, 0.128f * waist, 0.094f, 0.006f},
         {0.60f, 0.138f * top, 0.108f, 0.012f},
         {0.80f, 0.156f * top, 0.118f, 0.014f},
         {0.98f, 0.168f * top, 0.088f, 0},
         {1.08f, 0.15f * top, 0.062f, -0.008f},
         {1.15f, 0.05f, 0.045f, -0.01f},
         {1.15f, 0, 0, -0.01f}},
        kShell);
  }

  void add_head() {
    const int head = body_.head >= 0 ? body_.head : chest_;
    Vec3 centre = (body_.head >= 0 ? at(head) : shoulders_) + size_ * (0.06f * up_ + 0.012f * forward_);
    centre.y() = std::clamp(centre.y(), shoulders_.y() + 0.205f * size_, shoulders_.y() + 0.255f * size_);
    const Vec3 neck = centre - 0.018f * size_ * forward_ - shoulders_;
    const Weigher bend = chain(chest_, head, neck, shoulders_ + 0.3f * neck, 0.07f);
    add_loft(mesh_,
             {shoulders_, neck, forward_, size_,
              smoothed({{0, 0, 0}, {0, 0.055f, 0.05f}, {0.4f, 0.041f, 0.043f}, {1, 0.042f, 0.044f}, {1, 0, 0}}), 12, 0,
              kTrim},
             bend);
    const std::vector<Station> skull = {
        {-0.115f, 0, 0, 0.048f},     {-0.115f, 0.032f, 0.034f, 0.046f}, {-0.07f, 0.064f, 0.074f, 0.02f},
        {0, 0.078f, 0.098f, 0.002f}, {0.062f, 0.081f, 0.102f, -0.002f}, {0.115f, 0.048f, 0.062f, -0.006f},
        {0.115f, 0, 0, -0.006f}};
    add_loft(mesh_, {centre, up_ * size_, forward_, size_, smoothed(skull, 3), 20}, rigid(head));
    // A visor shows from afar which way the head faces, and a nose shows it in profile.
    const std::vector<Station> visor = {{-0.004f, 0, 0, 0.04f},           {-0.004f, 0.071f, 0.067f, 0.042f},
                                        {0, 0.073f, 0.069f, 0.042f},      {0.03f, 0.074f, 0.069f, 0.042f},
                                        {0.034f, 0.072f, 0.067f, 0.042f}, {0.034f, 0, 0, 0.04f}};
    add_loft(mesh_, {centre, up_ * size_, forward_, size_, smoothed(visor, 1), 20, 0.12f, kTrim}, rigid(head));
    const std::vector<Station> nose = {{-0.046f, 0, 0, 0.094f},
                                       {-0.046f, 0.019f, 0.028f, 0.094f},
                                       {0.004f, 0.008f, 0.014f, 0.088f},
                                       {0.004f, 0, 0, 0.088f}};
    add_loft(mesh_, {centre, up_ * size_, forward_, size_, smoothed(nose), 8}, rigid(head));
  }

  void add_leg(const Leg& leg) {
    add_segment(leg.upper, leg.middle,
                {{-0.14f, 0, 0},
                 {-0.13f, 0.058f, 0.066f},
                 {0.16f, 0.084f, 0.09f, 0.004f},
                 {0.6f, 0.068f, 0.074f, 0.008f},
                 {0.9f, 0.052f, 0.054f, 0.002f},
                 {0.97f, 0.044f, 0.046f},
                 {0.97f, 0, 0}});
    add_ball(leg.middle, 0.05f);
    add_segment(leg.middle, leg.end,
                {{0.03f, 0, 0},
                 {0.03f, 0.042f, 0.044f},
                 {0.1f, 0.05f, 0.051f, -0.002f},
                 {0.3f, 0.058f, 0.063f, -0.012f},
                 {0.7f, 0.036f, 0.039f, -0.003f},
                 {0.97f, 0.031f, 0.034f},
                 {0.97f, 0, 0}});
    add_ball(leg.end, 0.036f);
  }

  void add_shoe(const Leg& leg) {
    const Vec3 heel = from_ground(on_ground(at(leg.end)));
    Vec3 axis = 0.14f * size_ * forward_;
    if (leg.toe >= 0)
      if (const Vec3 seen = from_ground(on_ground(at(leg.toe))) - heel; seen.norm() > 0.05f * size_) axis = seen;
    // Along the shoe, 0 is under the ankle and 1 the ball. Shifts equal to depths keep the sole on the floor.
    const float per_metre = size_ / axis.norm(), back = -0.062f * per_metre, tip = 1 + 0.068f * per_metre;
    const float high = std::max(at(leg.end).y() / size_ + 0.005f, 0.06f) / 2;
    const std::vector<Station> controls = {{back, 0, 0, 0.6f * high},
                                           {back, 0.03f, 0.8f * high, 0.8f * high},
                                           {0, 0.038f, 1.1f * high, 1.1f * high},
                                           {0.35f, 0.04f, 0.95f * high, 0.95f * high},
                                           {0.75f, 0.047f, 0.027f, 0.027f},
                                           {1.1f, 0.049f, 0.021f, 0.021f},
                                           {tip, 0.03f, 0.016f, 0.018f},
                                           {tip, 0, 0, 0.018f}};
    add_loft(mesh_, {heel, axis, up_, size_, smoothed(controls), 16, 0.35f, kTrim},
             chain(leg.end, std::max(leg.toe, leg.end), axis, heel + 0.6f * axis, 0.05f));
  }

  void add_arm(const Arm& arm) {
    add_ball(arm.upper, 0.05f);
    if (arm.middle < 0 || arm.end < 0) return;
    add_segment(arm.upper, arm.middle,
                {{0.04f, 0, 0},
                 {0.04f, 0.044f, 0.046f},
                 {0.22f, 0.05f, 0.052f},
                 {0.6f, 0.042f, 0.047f},
                 {0.96f, 0.033f, 0.035f},
                 {0.96f, 0, 0}});
    add_ball(arm.middle, 0.035f);
    add_segment(arm.middle, arm.end,
                {{0.04f, 0, 0},
                 {0.04f, 0.033f, 0.034f},
                 {0.28f, 0.041f, 0.043f},
                 {0.7f, 0.028f, 0.032f},
                 {0.97f, 0.022f, 0.026f},
                 {0.97f, 0, 0}});
    add_ball(arm.end, 0.024f);

    // Palms face down on arms held out and inwards on hanging ones: either way the thumb is in front.
    const Vec3 along = (at(arm.end) - at(arm.middle)).normalized() * size_;
    const Vec3 thumb = std::abs(along.dot(forward_)) < 0.9f * size_ ? forward_ : up_;
    const std::vector<Station> mitten = {{0.008f, 0, 0},           {0.008f, 0.019f, 0.026f}, {0.06f, 0.021f, 0.044f},
                                         {0.115f, 0.016f, 0.044f}, {0.168f, 0.011f, 0.03f},  {0.168f, 0, 0}};
    add_loft(mesh_, {at(arm.end), along, thumb, size_, smoothed(mitten), 12, 0.2f}, rigid(arm.end));
    const std::vector<Station> digit = {
        {0.02f, 0, 0, 0.012f}, {0.025f, 0.017f, 0.02f, 0.02f}, {0.1f, 0.01f, 0.012f, 0.06f}, {0.104f, 0, 0, 0.06f}};
    add_loft(mesh_, {at(arm.end), along, thumb, size_, smoothed(digit), 8}, rigid(arm.end));
  }

  const Skeleton& skeleton_;
  const Body& body_;
  std::vector<Affine> world_;
  Vec3 up_ = Vec3::UnitY();
  Vec3 forward_;
  Vec3 left_;
  Vec3 pelvis_;     ///< Between the hip joints.
  Vec3 shoulders_;  ///< Between the shoulder joints.
  float size_ = 1;
  int chest_ = -1;
  Mesh mesh_;
};

}  // namespace

Character make_mannequin(const Skeleton& skeleton) {
  const Body body = require_body(skeleton);
  Mesh mesh = Sculptor(skeleton, body).sculpt();

  // The skin takes the figure's whole tree, so that importers make one armature of it.
  int root = body.hips;
  while (skeleton.parent(root) >= 0) root = skeleton.parent(root);
  const std::vector<Affine> world = world_matrices(skeleton, skeleton.rest_pose());
  Skin skin{.name = "Mannequin"};
  std::vector<int> slots(skeleton.size());
  for (int joint = root; joint < skeleton.size(); ++joint) {
    if (!skeleton.is_below(joint, root)) continue;
    slots[joint] = static_cast<int>(skin.joints.size());
    skin.joints.push_back(joint);
    skin.inverse_binds.push_back(world[joint].inverse());
  }
  for (Influence& influence : mesh.influences) influence.slot = influence.weight > 0 ? slots[influence.slot] : 0;

  Character character{.skeleton = skeleton};
  character.meshes.push_back(std::move(mesh));
  character.skins.push_back(std::move(skin));
  character.parts.push_back({.joint = 0, .mesh = 0, .skin = 0});
  character.materials = {{.name = "Shell", .base_colour = {0.80f, 0.52f, 0.27f, 1}, .roughness = 0.55f},
                         {.name = "Trim", .base_colour = {0.07f, 0.06f, 0.065f, 1}, .roughness = 0.45f}};
  return character;
}

}  // namespace gambol
