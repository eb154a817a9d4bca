// A waypoint of a 20 s shot is dragged in a running studio, as its page does it. A move is timed from the sending of
// the shot's text to the arrival of the whole answer: every pose of the new motion.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <ctime>
#include <thread>

#include "bench/corpus.h"
#include "bench/socket_client.h"
#include "bench/threads.h"
#include "gambol/core/files.h"
#include "server/packet.h"
#include "server/routes.h"
#include "server/server.h"

namespace gambol::bench {
namespace {

constexpr int kMovesPerWaypoint = 150;
constexpr std::chrono::microseconds kPointerPeriod(16'667);

/// A studio on a folder of its own that holds CMU subject 16, if the corpus does.
class DragStudio {
 public:
  DragStudio() : server_({.folder = folder_}), thread_([this] { server_.run([this] { return done_.load(); }); }) {}
  DragStudio(const DragStudio&) = delete;
  DragStudio& operator=(const DragStudio&) = delete;
  ~DragStudio() {
    done_ = true;
    thread_.join();
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  [[nodiscard]] SocketClient connect() {
    return {server_.studio().port, "/api/shot/live?path=shot.json&token=" + server_.studio().token};
  }

 private:
  static std::filesystem::path make_folder() {
    std::filesystem::path folder =
        std::filesystem::temp_directory_path() /
        fmt::format("gambol-drag-{}", std::chrono::steady_clock::now().time_since_epoch().count());
    std::filesystem::create_directories(folder / "clips");
    if (!corpus().empty())
      for (const auto& file : find_files(corpus() / "mocap/cmu/16_*.bvh"))
        std::filesystem::copy_file(file, folder / "clips" / file.filename());
    return folder;
  }

  std::filesystem::path folder_ = make_folder();
  server::Server server_;
  std::atomic<bool> done_ = false;
  std::thread thread_;
};

/// A walk with a timed place every 5 s. Place `dragged` goes once round a circle 2 m across as `turns` goes to 1.
std::string dragged_shot(int dragged, float turns) {
  std::array<Vec2, 5> places = {{{0, 0}, {0, 6}, {4.5f, 10}, {10.5f, 9}, {13, 3.5f}}};
  places[dragged] += Vec2(std::sin(2 * kPi * turns), 1 - std::cos(2 * kPi * turns));
  std::string constraints;
  for (int index = 0; index < std::ssize(places); ++index)
    constraints += fmt::format(R"({}{{"type": "position", "at": [{:.2f}, 0, {:.2f}], "time": {}}})",
                               index > 0 ? ", " : "", places[index].x(), places[index].y(), 5 * index);
  return fmt::format(R"({{"library": {}, "agents": [{{"name": "hero", "constraints": [{}]}}]}})",
                     corpus().empty() ? R"({"starter": true})" : R"({"clips": ["clips"]})", constraints);
}

/// The page's end of the drag.
class DraggingPage {
 public:
  explicit DraggingPage(SocketClient socket) : socket_(std::move(socket)) {}

  /// Returns once the answer to it is here.
  void ask(const std::string& text, bool settle) {
    socket_.send(server::PacketWriter().bytes({{"text", text}, {"edit", ++edit_}, {"settle", settle}}));
    for (bool answered = false; !answered;) {
      const std::string bytes = socket_.receive();
      const server::Json head = server::packet_head(bytes);
      if (head["kind"] == "progress") continue;
      answered = head["edit"] == edit_ && head["kind"] == (settle ? "settled" : "bent");
      if (head["agents"].empty()) {
        without_motion += answered ? 1 : 0;
        continue;
      }
      std::string clips;
      for (const server::Json& use : head["agents"][0]["clips"]) clips += use["name"].dump() + use["clipFrom"].dump();
      changes += clips != clips_ ? 1 : 0;
      clips_ = std::move(clips);
    }
  }

  int changes = 0;  ///< Of the clip sequence.
  int without_motion = 0;

 private:
  SocketClient socket_;
  int edit_ = 0;
  std::string clips_;
};

/// With `solve_each`, every move is a whole solve on the loaded graph, through the same socket.
void drag_waypoints(benchmark::State& state, bool solve_each) {
  using Clock = std::chrono::steady_clock;
  const ThreadLimit threads(2);
  DragStudio studio;
  DraggingPage page(studio.connect());
  std::vector<double> milliseconds, worked;  // The second is processor time, of all threads and both ends together.
  int changes = 0;
  for ([[maybe_unused]] auto once : state) {
    double total = 0;
    for (int waypoint = 1; waypoint <= 4; ++waypoint) {
      page.ask(dragged_shot(waypoint, 0), true);
      page.changes = 0;
      for (int move = 1; move <= kMovesPerWaypoint; ++move) {
        const std::string text = dragged_shot(waypoint, static_cast<float>(move) / kMovesPerWaypoint);
        const Clock::time_point start = Clock::now();
        const std::clock_t before = std::clock();
        page.ask(text, solve_each);
        worked.push_back(1000.0 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC);
        total += milliseconds.emplace_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
        std::this_thread::sleep_until(start + kPointerPeriod);
      }
      changes += page.changes;
    }
    state.SetIterationTime(total / 1000 / (4 * kMovesPerWaypoint));
  }
  std::ranges::sort(milliseconds);
  std::ranges::sort(worked);
  state.counters["cpu_p50_ms"] = worked[worked.size() / 2];
  state.counters["cpu_p95_ms"] = worked[worked.size() * 95 / 100];
  state.counters["p50_ms"] = milliseconds[milliseconds.size() / 2];
  state.counters["p95_ms"] = milliseconds[milliseconds.size() * 95 / 100];
  state.counters["worst_ms"] = milliseconds.back();
  state.counters["moves"] = static_cast<double>(milliseconds.size());
  state.counters["sequence_changes"] = changes;
  state.counters["without_motion"] = page.without_motion;
}

BENCHMARK_CAPTURE(drag_waypoints, gambol, false)
    ->Name("drag/gambol")
    ->Iterations(1)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(drag_waypoints, baseline, true)
    ->Name("drag/baseline")
    ->Iterations(1)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gambol::bench
