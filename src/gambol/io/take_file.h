#pragma once

#include <filesystem>
#include <string>

#include "gambol/io/io.h"
#include "gambol/play/take.h"

namespace gambol {

/// Whether the file starts as a take does, or is named as one.
[[nodiscard]] bool is_take(const std::filesystem::path& file);
[[nodiscard]] Take load_take(const std::filesystem::path& file, const Monitor& monitor = {});

/// Writes a .take, or exports to the format that the extension names, a few agents at a time.
/// BVH holds one figure, so for several agents OUT.bvh stands for the files OUT.AGENT.bvh.
void save_take(const Take& take, const std::filesystem::path& file, const Monitor& monitor = {});
/// Throws unless `save_take` knows the extension and the format has room for so many agents, so that a long job can
/// fail before it starts.
void require_take_writable(const std::filesystem::path& file, std::size_t agents = 1);

/// The bytes of a .take. They depend on what the take holds, and not on how it came to be.
[[nodiscard]] std::string encode_take(const Take& take, const Monitor& monitor = {});
[[nodiscard]] Take decode_take(std::string_view bytes, const Monitor& monitor = {});

/// One node per agent with its joints below it as AGENT:JOINT, all in one clip from time 0, sharing their meshes,
/// and one node for each piece of scenery. Every pose is in memory, so this is for some hundreds of agents at most.
[[nodiscard]] Character to_scene(const Take& take, const Monitor& monitor = {});
/// One agent as in that scene, without its meshes.
[[nodiscard]] Character bare_scene(const Take& take, const TakeAgent& agent);
/// The same nodes with no clip, resting as they are at `time`. With no time, each agent is in its character's own pose.
[[nodiscard]] Character pose_scene(const Take& take, std::optional<double> time);

}  // namespace gambol
