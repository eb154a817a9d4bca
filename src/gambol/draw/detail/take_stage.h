#pragma once

#include <deque>
#include <map>
#include <string_view>

#include "gambol/draw/detail/stage.h"
#include "gambol/draw/detail/wardrobe.h"
#include "gambol/play/take.h"

namespace gambol::detail {

/// A take of any size. Only the agents in view are posed, each in as much detail as it has pixels.
class TakeStage : public Stage {
 public:
  /// The subject is the agents that `follow` matches, or all. The take must outlive the stage.
  TakeStage(const Take& take, std::string_view follow, bool bones, const Monitor& monitor);

  [[nodiscard]] Moment moment(double time) const override;
  void pose(double time, Cast cast, const Camera& camera, std::vector<Surface>& surfaces) const override;
  [[nodiscard]] std::size_t figures() const override { return subject_.size(); }

 private:
  struct Detail {
    const Character* character;
    const Wardrobe* wardrobe;
    float error;  ///< In metres.
  };
  struct Costume {
    std::vector<Detail> details;  ///< The finest first.
    float stature = 1;
    float reach = 0;            ///< From the root to the furthest that it can get.
    Vec3 plain = Vec3::Zero();  ///< The colour of a mannequin, which may be changed to tell agents apart.
  };
  struct Figurant {
    const TakeAgent* agent;
    const Costume* costume;
    Vec3 tint;
  };

  const Costume& costume_for(const Role& role, bool bones, const Monitor& monitor);
  void choose_subject(const Take& take, std::string_view follow);
  void add_outline(const Figurant& figurant, double time, Moment& moment) const;
  void add_surfaces(const Figurant& figurant, double time, const Camera& camera, std::vector<Surface>& surfaces) const;

  std::deque<Character> stand_ins_;
  std::deque<Wardrobe> wardrobes_;
  std::map<const Character*, Costume> costumes_;
  std::vector<Figurant> everyone_;
  std::vector<Figurant> subject_;
  std::vector<Figurant> watched_;  ///< Those of the subject that the camera goes by.
};

}  // namespace gambol::detail
