// A foot lands when, having swung ahead of the body, it starts to go back past it. That holds whether the clip travels
// or stays on the spot, in any direction, and asks nothing about the height of the floor.

#include "gambol/play/detail/walker.h"

namespace gambol::detail {
namespace {

constexpr std::array kFootfallNames{kLeftFootfall, kRightFootfall};
constexpr double kRate = 60;
constexpr double kMostSamples = 3600 * kRate;
constexpr float kSlowestWalk = 0.2f;     // Legs per second.
constexpr float kShortestSwing = 0.15f;  // Legs.

std::vector<Marker> footfalls_from_contacts(const Walker& walker) {
  std::vector<Marker> falls;
  for (const int side : {kLeft, kRight}) {
    std::vector<Contact> contacts;
    for (const Contact& contact : walker.clip.contacts)
      if (walker.skeleton.is_below(contact.joint, (*walker.feet)[side])) contacts.push_back(contact);
    // The heel and the toe are one foot.
    const auto is_down = [&](double time) {
      return std::ranges::any_of(contacts, [&](const Contact& c) { return c.from <= time && time <= c.to; });
    };
    const double frame = 1 / walker.clip.fps;
    std::ranges::sort(contacts, {}, &Contact::from);
    double last = -1e9;
    for (const Contact& contact : contacts) {
      // What comes before the first frame of a loop is its last but one.
      const bool first = contact.from < walker.clip.start() + frame / 2;
      if (is_down(first ? walker.clip.end() - frame : contact.from - frame) || contact.from < last + 2 * frame)
        continue;
      last = contact.from;
      if (last >= walker.from && last < walker.to) falls.push_back({kFootfallNames[side], last});
    }
  }
  return falls;
}

struct FootMotion {
  double step = 0;                         ///< Seconds between samples.
  std::array<std::vector<Vec2>, 2> moves;  ///< Of each foot past the body, in the frame that the body faces.
  Vec2 stance = Vec2::Zero();              ///< The mean move of the lower foot.
};

FootMotion measure_feet(const Walker& walker) {
  const int count = static_cast<int>(std::clamp(std::ceil((walker.to - walker.from) * kRate), 1.0, kMostSamples));
  FootMotion motion{.step = (walker.to - walker.from) / count};
  const int centre = walker.body ? walker.body->hips : walker.root;
  Pose pose(walker.skeleton.size());
  std::array<Vec3, 2> before{Vec3::Zero(), Vec3::Zero()};
  for (int sample = 0; sample <= count; ++sample) {
    sample_pose(walker.skeleton, walker.clip, walker.from + sample * motion.step, pose);
    const Vec3 body = world_transform(walker.skeleton, pose, centre).translation;
    std::array<Vec3, 2> now;
    for (const int side : {kLeft, kRight}) {
      now[side] = world_transform(walker.skeleton, pose, (*walker.feet)[side]).translation - body;
      if (sample > 0) motion.moves[side].push_back(turned(on_ground(now[side] - before[side]), -walker.heading(pose)));
    }
    if (sample > 0) motion.stance += motion.moves[now[kLeft].y() < now[kRight].y() ? kLeft : kRight].back() / count;
    before = now;
  }
  return motion;
}

std::vector<Marker> footfalls_from_motion(const Walker& walker) {
  const FootMotion motion = measure_feet(walker);
  const float size = walker.size(), pace = motion.stance.norm();
  std::vector<Marker> falls;
  if (!(pace > kSlowestWalk * size * motion.step)) return falls;
  const Vec2 ahead = -motion.stance / pace;
  for (const int side : {kLeft, kRight}) {
    const std::vector<Vec2>& moves = motion.moves[side];
    float swung = 0;
    // The first pass only finds out whether the foot is in a swing when a loop begins.
    for (std::size_t index = 0; index < 2 * moves.size(); ++index) {
      const float move = moves[index % moves.size()].dot(ahead);
      if (swung > kShortestSwing * size && move < -pace / 2) {
        if (index >= moves.size())
          falls.push_back(
              {kFootfallNames[side], walker.from + static_cast<double>(index - moves.size()) * motion.step});
        swung = 0;
      }
      swung = swung > kShortestSwing * size ? swung : std::max(swung + move, 0.0f);
    }
  }
  const auto lands = [&](int side) { return std::ranges::count(falls, kFootfallNames[side], &Marker::name) > 0; };
  if (!lands(kLeft) || !lands(kRight)) falls.clear();
  return falls;
}

}  // namespace

std::vector<Marker> find_footfalls(const Walker& walker) {
  if (!walker.feet || walker.to <= walker.from) return {};
  return walker.clip.contacts.empty() ? footfalls_from_motion(walker) : footfalls_from_contacts(walker);
}

}  // namespace gambol::detail
