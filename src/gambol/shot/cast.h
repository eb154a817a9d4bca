#pragma once

#include <memory>
#include <optional>

#include "gambol/edit/retarget.h"
#include "gambol/shot/agent_take.h"

namespace gambol {

class Ground;
namespace detail {
struct CastSketch;
}

/// Who plays a library's motion: a mannequin on the library's own skeleton, or the user's character.
/// The library must outlive it. Any thread may use it.
class Cast {
 public:
  explicit Cast(const Library& library);
  Cast(const Library& library, Character character, const JointMap& map = {});

  /// The character's leg length over the library's. Solve with this as SolveOptions::scale.
  [[nodiscard]] float scale() const { return retargeter_ ? retargeter_->scale() : 1; }
  [[nodiscard]] const Figure& figure() const { return role_->figure; }

  /// A solved agent's motion on the character, measured from the agent's `origin`. It needs neither the cast nor the
  /// library afterwards. `ground` is what the agent was solved on, or null for a floor at y = 0, and `size` what
  /// the character will be scaled by there.
  [[nodiscard]] std::shared_ptr<const Motion> pack(const AgentTake& take, double fps, const Ground* ground = nullptr,
                                                   float size = 1) const;

 private:
  friend struct detail::CastSketch;
  struct Slot;
  struct Staging;

  [[nodiscard]] Staging stage(const AgentTake& take, double fps, const Ground* ground, float size,
                              bool legs_only) const;

  /// A clip of the library on the character, made when it is first played.
  [[nodiscard]] const std::shared_ptr<const Reel>& reel(int clip) const;

  const Library* library_;
  std::optional<Retargeter> retargeter_;
  std::shared_ptr<const Role> role_;
  std::shared_ptr<std::vector<Slot>> reels_;
};

}  // namespace gambol
