// Drawn outlines have gaps. Paper is inside the figure if it lies behind a mouth far narrower than itself.

#include <numeric>

#include "gambol/puppet/detail/cut/cutting.h"

namespace gambol::puppet::cut {
namespace {

constexpr int kSteps = 2;  // Clearances are sorted in half pixels.
constexpr float kRoomToMouth = 3.5f;
constexpr float kCutRoomToMouth = 1.3f;
constexpr float kWantedRoomToMouth = 1.2f;

/// On how many of two opposite sides of `at` there is a solid part.
int solid_sides(const Mask& solid, cv::Point at, float distance) {
  const auto count = [&](cv::Point point) { return whole(solid).contains(point) && solid(point) != 0 ? 1 : 0; };
  int most = 0;
  for (int step = 0; step < 12; ++step) {
    const cv::Point reach = distance * cv::Point2f(std::cos(kPi * step / 12), std::sin(kPi * step / 12));
    most = std::max(most, count(at + reach) + count(at - reach));
  }
  return most;
}

/// Bare paper is flooded from its widest places down to its narrowest, so that rooms meet at their mouths.
class Rooms {
 public:
  /// The outermost pixels of `marks` must be clear. `picture` is where the picture's edges lie.
  Rooms(const Mask& marks, const Mask& wanted, const cv::Rect& picture)
      : marks_(marks),
        wanted_(wanted),
        picture_(picture),
        side_(longer_side(marks.size())),
        thick_(std::max(3.0f, side_ / 160.0f)) {
    distance_to(marks).convertTo(clearance_, CV_8U, kSteps);
    solid_ = opened(filled(outlines_of(marks), marks.size()), thick_);
    rooms_.push_back({kOutside, 255, false, false});
    room_of_.assign(marks.total(), -1);
    Mask inner = Mask::zeros(marks.size());
    inner(widened(whole(marks), -1)) = 255;
    std::vector<std::vector<int>> levels(256);
    for (int pixel = 0; pixel < marks.size().area(); ++pixel) {
      if (inner(pixel) == 0) room_of_[pixel] = kOutside;
      if (inner(pixel) != 0 && marks(pixel) == 0) levels[clearance_(pixel)].push_back(pixel);
    }
    for (int level = 255; level > 0; --level)
      for (const int pixel : levels[level]) flood(pixel);
  }

  Mask inside() {
    Mask result(marks_.size());
    for (int pixel = 0; pixel < marks_.size().area(); ++pixel)
      result(pixel) = room_of_[pixel] >= 0 && root(room_of_[pixel]) == kOutside ? 0 : 255;
    return result;
  }

 private:
  static constexpr int kOutside = 0;
  struct Room {
    int parent;
    int widest;
    bool wanted;
    bool shut;
  };

  int root(int room) {
    while (rooms_[room].parent != room) room = rooms_[room].parent = rooms_[rooms_[room].parent].parent;
    return room;
  }

  [[nodiscard]] bool stays_shut(const Room& room, int pixel) const {
    const float mouth = clearance_(pixel);
    if (room.shut || (room.wanted && room.widest > kWantedRoomToMouth * mouth + kSteps)) return true;
    const cv::Point at(pixel % marks_.cols, pixel / marks_.cols);
    // A limb that the picture's edge cuts off is open there by nearly its whole width.
    const bool cut_off = !widened(picture_, -cvCeil(mouth / kSteps)).contains(at);
    // The wider a mouth is for the drawing, the more room it takes to believe in it.
    const float ratio = (cut_off ? kCutRoomToMouth : kRoomToMouth) * std::max(1.0f, 40 * mouth / (kSteps * side_));
    // A mouth between solid parts, such as feet, is no gap in a line.
    return room.widest > ratio * mouth && solid_sides(solid_, at, mouth / kSteps + 2 + thick_) < (cut_off ? 1 : 2);
  }

  void flood(int pixel) {
    int mine = -1, best = -1;
    const std::array<int, 4> around = {pixel - 1, pixel + 1, pixel - marks_.cols, pixel + marks_.cols};
    for (const int other : around)
      if (room_of_[other] >= 0 && clearance_(other) > best) {
        best = clearance_(other);
        mine = root(room_of_[other]);
      }
    if (mine < 0) {
      mine = static_cast<int>(rooms_.size());
      rooms_.push_back({mine, clearance_(pixel), false, false});
    }
    room_of_[pixel] = mine;
    if (!wanted_.empty() && wanted_(pixel) != 0) rooms_[mine].wanted = true;
    for (const int other : around)
      if (room_of_[other] >= 0) meet(root(mine), root(room_of_[other]), pixel);
  }

  void meet(int a, int b, int pixel) {
    if (a == b) return;
    Room &first = rooms_[std::min(a, b)], &second = rooms_[std::max(a, b)];
    if (first.parent == kOutside && stays_shut(second, pixel)) {
      second.shut = true;
      return;
    }
    second.parent = first.parent;
    first = {first.parent, std::max(first.widest, second.widest), first.wanted || second.wanted,
             first.shut || second.shut};
  }

  Mask marks_, wanted_, solid_;
  cv::Rect picture_;
  int side_;
  float thick_;  ///< Half the width from which a part is solid, and no line.
  cv::Mat1b clearance_;
  std::vector<Room> rooms_;
  std::vector<int> room_of_;
};

}  // namespace

Mask enclosed_by(const Mask& marks, const Mask& wanted) {
  Mask result = Mask::zeros(marks.size());
  const cv::Rect box = cv::boundingRect(marks);
  if (box.empty()) return result;
  const auto padded = [&](const Mask& mask) {
    Mask larger;
    if (!mask.empty()) cv::copyMakeBorder(mask(box), larger, 2, 2, 2, 2, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED);
    return larger;
  };
  const Mask inside = Rooms(padded(marks), padded(wanted), whole(marks) - widened(box, 2).tl()).inside();
  inside(widened(whole(inside), -2)).copyTo(result(box));
  return result;
}

}  // namespace gambol::puppet::cut
