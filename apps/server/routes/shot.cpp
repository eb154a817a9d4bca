// Editing a shot live over a socket, and exporting it.

#include <atomic>
#include <chrono>

#include "gambol/core/files.h"
#include "gambol/draw/preview.h"
#include "gambol/io/take_file.h"
#include "gambol/shot/detail/inputs.h"
#include "gambol/shot/solve_shot.h"
#include "server/closing.h"
#include "server/routes.h"
#include "server/shot_packets.h"

namespace gambol::server {
namespace {

Monitor progress_to(const std::shared_ptr<Socket>& socket) {
  using Clock = std::chrono::steady_clock;
  const auto last = std::make_shared<std::atomic<Clock::time_point>>(Clock::now());
  return {.on_progress = [socket, last](std::string_view stage, double fraction) {
    if (fraction <= 0 || Clock::now() - last->load() < std::chrono::milliseconds(200)) return;
    *last = Clock::now();
    socket->send(PacketWriter().bytes({{"kind", "progress"}, {"stage", stage}, {"fraction", fraction}}));
  }};
}

SocketHandlers open_live_shot(Folder& folder, Closing& closing, const Request& request,
                              const std::shared_ptr<Socket>& socket) {
  const auto tell = [socket, packets = std::make_shared<ShotPackets>()](const LiveAnswer& answer) {
    try {
      socket->send(packets->bytes(answer));
    } catch (const std::exception&) {
      socket->close(current_failure()["message"]);
    }
  };
  const auto live = std::make_shared<std::unique_ptr<LiveShot>>(std::make_unique<LiveShot>(
      folder.resolve(request.text("path")), folder.scratch("graphs"), tell, progress_to(socket)));
  const auto on_message = [live](std::string_view message) {
    const Json head = packet_head(message);
    if (head.value("settle", false))
      (*live)->settle(head.at("text").get<std::string>(), head.at("edit").get<std::int64_t>());
    else
      (*live)->drag(head.at("text").get<std::string>(), head.at("edit").get<std::int64_t>());
  };
  return {on_message, [live, &closing] { closing.add(std::move(*live)); }};
}

/// Several agents go to OUT.AGENT.bvh, which `Folder::replace` knows nothing of.
void require_bvh_names_free(const Folder& folder, const std::filesystem::path& file, const Take& take) {
  if (extension_of(file) != ".bvh" || take.agents().size() < 2) return;
  const std::string start = folder.name_of(std::filesystem::path(file).replace_extension()) + ".";
  for (const FolderEntry& entry : folder.list(1 << 20))
    if (entry.name.starts_with(start) && entry.name.ends_with(".bvh"))
      throw Refusal(409, {entry.name}, "this file is there already", "overwrite it, or save under another name");
}

/// Solves the saved file afresh, as `gambol solve` does, so the two write the same bytes.
Response export_shot(Folder& folder, const Request& request) {
  const std::string &name = request.text("to"), version = request.text_or("version", "");
  const std::filesystem::path output = folder.resolve(name);
  const std::string extension = extension_of(output);
  const bool is_picture = extension == ".png" || extension == ".gif" || extension == ".mp4";
  const Shot shot = read_shot(folder.resolve(request.text("path")));
  detail::require_no_part_of(shot, output);
  if (!is_picture) require_take_writable(output, count_agents(shot));
  (void)folder.replace(name, version, [](const auto&) {});  // Asks about a file in the way before the long part.
  // The page shows the solver's warnings already.
  const Monitor quiet{.on_progress = request.monitor.on_progress, .should_stop = request.monitor.should_stop};
  const Take take = ShotSolver(shot, folder.scratch("graphs"), quiet).solve(shot, {}, {}, quiet).take;
  if (version != "*") require_bvh_names_free(folder, output, take);
  (void)folder.replace(name, version, [&](const std::filesystem::path& file) {
    if (is_picture)
      save_preview(take, file, {}, request.monitor);
    else
      save_take(take, file, request.monitor);
  });
  return json_response({{"agents", take.agents().size()}});
}

void add_shot_routes(Studio& studio) {
  Folder& folder = studio.folder;
  studio.socket("/api/shot/live", [&folder, closing = std::make_shared<Closing>()](
                                      const Request& request, const std::shared_ptr<Socket>& socket) {
    return open_live_shot(folder, *closing, request, socket);
  });
  studio.post("/api/shot/export", [&folder](const Request& request) { return export_shot(folder, request); });
}

const RouteGroup shot_routes(add_shot_routes);

}  // namespace
}  // namespace gambol::server
