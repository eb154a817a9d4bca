#include "gambol/puppet/handles.h"

#include <fmt/core.h>

#include <set>

#include "gambol/core/error.h"
#include "gambol/puppet/detail/handle_label.h"
#include "gambol/puppet/detail/stored_limits.h"

namespace gambol::puppet {

std::string handle_label(const Handles& handles, int handle) {
  const std::string& name = handles.points[handle].name;
  return name.empty() ? fmt::format("handle {}", handle) : fmt::format("handle \"{}\"", name);
}

int Handles::find(std::string_view name) const {
  const auto found = std::ranges::find(points, name, &Handle::name);
  return name.empty() || found == points.end() ? -1 : static_cast<int>(found - points.begin());
}

void validate(const Handles& handles) {
  const int count = static_cast<int>(handles.points.size());
  if (count == 0) throw Error("there are no handles", "give the figure at least one");
  if (count > Handles::kMostPoints || std::ssize(handles.bones) > Handles::kMostBones)
    throw Error(fmt::format("there are {} handles and {} bones", count, handles.bones.size()),
                fmt::format("use at most {} handles and {} bones", Handles::kMostPoints, Handles::kMostBones));
  for (int index = 0; index < count; ++index) {
    const Handle& handle = handles.points[index];
    const std::string label = handle_label(handles, index);
    if (!handle.name.empty() && handles.find(handle.name) != index)
      throw Error(label + " is there twice", "give each handle a name of its own");
    if (!(Vec3(handle.at.x(), handle.at.y(), handle.depth).array().abs() <= kLargestOfAHandle).all())
      throw Error(label + " has a position or depth that is not a usable number",
                  "give it in pixels of the picture, and keep both under a million");
    if (!(handle.floppy >= 0 && handle.floppy <= 1))
      throw Error(fmt::format("{} is floppy by {}", label, handle.floppy), "give a number from 0 to 1");
    if (handle.pinned && handle.floppy > 0) throw Error(label + " is both pinned and floppy", "choose one");
  }
  std::set<std::pair<int, int>> joined;
  for (const auto [from, to] : handles.bones) {
    if (std::min(from, to) < 0 || std::max(from, to) >= count)
      throw Error(fmt::format("a bone joins handles {} and {}", from, to), fmt::format("use 0 to {}", count - 1));
    if (from == to) throw Error("a bone joins " + handle_label(handles, from) + " to itself", "name two handles");
    if (!joined.emplace(std::min(from, to), std::max(from, to)).second)
      throw Error(fmt::format("two bones join {} and {}", handle_label(handles, from), handle_label(handles, to)),
                  "remove one");
  }
}

}  // namespace gambol::puppet
