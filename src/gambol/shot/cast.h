#pragma once

#include <optional>

#include "gambol/edit/retarget.h"
#include "gambol/shot/agent_take.h"

namespace gambol {

/// Who plays a library's motion: a mannequin on the library's own skeleton, or the user's character.
/// The library must outlive it.
class Cast {
 public:
  explicit Cast(const Library& library);
  Cast(const Library& library, Character character, const JointMap& map = {});

  /// The character's leg length over the library's. Solve with this as SolveOptions::scale.
  [[nodiscard]] float scale() const { return retargeter_ ? retargeter_->scale() : 1; }
  [[nodiscard]] const Figure& figure() const { return retargeter_ ? retargeter_->target() : library_->figure; }

  /// An agent's poses on the character's skeleton.
  [[nodiscard]] Frames perform(const AgentTake& take, double fps) const;

  /// One node per agent with its joints below it as AGENT:JOINT, all in one clip from time 0, sharing their meshes.
  /// `inspect`, if given, sees each agent's poses on the way, from any thread.
  [[nodiscard]] Character stage(std::span<const AgentTake> takes, double fps, const std::string& clip_name,
                                const Monitor& monitor = {},
                                const std::function<void(std::size_t agent, const Frames&)>& inspect = {}) const;

 private:
  const Library* library_;
  Character character_;
  std::optional<Retargeter> retargeter_;
};

}  // namespace gambol
