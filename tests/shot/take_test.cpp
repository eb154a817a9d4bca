// Packed motions against the solver's own poses, and takes against what they were made of.

#include <zlib.h>

#include <atomic>
#include <cstring>
#include <random>

#include "gambol/edit/quality.h"
#include "gambol/graph/library_files.h"
#include "gambol/io/take_file.h"
#include "gambol/play/detail/key_fit.h"
#include "gambol/shot/cast.h"
#include "gambol/shot/solver.h"
#include "support/allocations.h"
#include "support/support.h"

namespace gambol::test {
namespace {

struct Solved {
  MotionGraph graph{load_library({.starter = true})};
  Solver solver{graph};
  Cast cast{graph.library()};
  AgentTake walk = solve("walker", 1.2f, 30), run = solve("runner", 3, 30);

  [[nodiscard]] AgentTake solve(const std::string& name, float speed, double fps) const {
    return solver.solve(Agent{name,
                              {{PositionRule{Vec3::Zero(), 0}},
                               {PositionRule{speed * Vec3(0, 0, 4), 4}},
                               {PositionRule{speed * Vec3(3, 0, 6.5f), 8}}}},
                        {.fps = fps});
  }
};

const Solved& solved() {
  static const Solved made;
  return made;
}

float furthest_apart(const Skeleton& skeleton, const Frames& a, const Frames& b, int joint) {
  const std::vector<Vec3> one = joint_path(skeleton, a, joint), other = joint_path(skeleton, b, joint);
  float most = 0;
  for (std::size_t frame = 0; frame < one.size(); ++frame) most = std::max(most, (one[frame] - other.at(frame)).norm());
  return most;
}

bool same_bits(std::span<const Transform> a, std::span<const Transform> b) {
  return std::ranges::equal(a, b, [](const Transform& one, const Transform& other) {
    return one.translation == other.translation && one.rotation.coeffs() == other.rotation.coeffs();
  });
}

std::vector<TakeAgent> three_agents(const Cast& cast) {
  const auto walk = cast.pack(solved().walk, 30);
  return {{"a", 0, walk},
          {"b.9", 4, cast.pack(solved().run, 30), {{3, 0.5f, 1}, 1, 1.1f}},
          {"b.10", 5, walk, {{-2, 0, 0}, -2, 0.9f}, 1.25f, 0.93f, 4}};
}

TEST(Solver, RefusesNumbersThatNoShotFileCouldHold) {
  const auto refused = [](const Constraint& constraint, const std::string& saying) {
    const Agent agent{"a", {{PositionRule{Vec3::Zero(), 0}}, constraint}};
    return refuses([&] { (void)solved().solver.solve(agent); }, {saying});
  };
  EXPECT_TRUE(refused({PositionRule{Vec3(NAN, 0, 1)}}, "out of range"));
  EXPECT_TRUE(refused({LabelRule{"idle", -2.0, 1.0}}, "out of range"));
  EXPECT_TRUE(refused({LabelRule{"walk", 0.0, 1e5}}, "two hours"));
}

TEST(KeyFit, StaysWithinItsSlackAndReadsBackAnywhere) {
  std::vector<double> values(2000);
  for (int frame = 0; frame < 2000; ++frame)
    values[frame] = 4000 * std::sin(frame / 40.0) + 3000.0 * frame + (frame > 900 ? 700 : 0);
  std::vector<double> fitted = values;
  const auto keys = detail::fit_keys(fitted, std::vector<float>(2000, 2));
  EXPECT_LT(keys.size(), 300);
  detail::BitWriter writer;
  detail::put_series<2>(writer, keys);
  std::string bytes = std::move(writer).finish();
  const std::size_t end = 8 * bytes.size();
  bytes.append(detail::BitReader::kPadding, '\0');
  detail::BitReader reader(bytes.data());
  std::vector<std::int32_t> marks;
  const detail::Series<2> series(reader, end, marks);
  for (int frame = 0; frame < 2000; ++frame) {
    const double read = detail::KeySpan(series.round(frame, bytes.data(), marks)).at(frame);
    ASSERT_NEAR(read, values[frame], 2) << frame;
    ASSERT_EQ(read, fitted[frame]) << frame;
  }
}

TEST(Motion, KeepsTheSolversPosesAndFootFigures) {
  const Library& library = solved().graph.library();
  const Figure& figure = library.figure;
  AgentTake on_slope = solved().walk;
  on_slope.height.resize(on_slope.clock.size());
  for (std::size_t frame = 0; frame < on_slope.height.size(); ++frame) {
    on_slope.height[frame] = 0.01f * static_cast<float>(frame);
    for (FootCorrection::Foot& foot : on_slope.feet[frame].feet) foot.tilt = {0.2f, -0.1f};
  }
  for (const auto& [take, fps] : {std::pair(solved().walk, 30.0),
                                  {solved().run, 30},
                                  {on_slope, 30},
                                  {solved().solve("film", 1.2f, 24), 24},
                                  {solved().solve("game", 1.2f, 120), 120}}) {
    const TakeAgent agent{.motion = solved().cast.pack(take, fps)};
    const Frames wanted = evaluate(library, take, fps), played = agent.frames(fps);
    ASSERT_EQ(played.size(), wanted.size());
    // A knee that is nearly straight moves several times as far as its ankle.
    EXPECT_LT(furthest_apart(figure.skeleton, wanted, played, figure.body.hips), 0.003f) << take.name;
    for (int joint = 0; joint < figure.skeleton.size(); ++joint)
      EXPECT_LT(furthest_apart(figure.skeleton, wanted, played, joint), 0.012f) << figure.skeleton[joint].name;
    const Footing before = measure_footing(trace_feet(figure, wanted)),
                  after = measure_footing(trace_feet(figure, played));
    // The made-up slope plants no foot.
    if (take.height.empty()) {
      EXPECT_NEAR(after.planted, before.planted, 0.001f) << take.name;
    }
    EXPECT_NEAR(after.lowest, before.lowest, 0.002f) << take.name;
    EXPECT_LT(agent.motion->curves().size(), 250 * agent.motion->duration()) << take.name;
    EXPECT_EQ(agent.motion->clips().size(), clips_used(library, take, fps).size());
    EXPECT_EQ(agent.labels().size(), labels_shown(library, take, fps).size());
  }
}

TEST(Motion, HoldsFeetBetweenItsFramesAtAnyPace) {
  const TakeAgent agent{.motion = solved().cast.pack(solved().walk, 30), .start = 0.517f, .pace = 0.83f};
  EXPECT_NEAR(agent.end(), (8 - 0.517) / 0.83, 1e-5);
  // A tenth of a millimetre a frame is 1.2 cm/s at this rate.
  EXPECT_LT(measure_footing(trace_feet(agent.role().figure, agent.frames(120))).planted, 0.001f);
  for (const double fps : {-30.0, 1e12}) EXPECT_THROW((void)agent.frames(fps), Error);
}

TEST(Motion, GivesTheSamePoseInAnyOrderAndAllocatesNothing) {
  const TakeAgent agent{.motion = solved().cast.pack(solved().run, 30), .pace = 0.77f};
  const Frames in_order = agent.frames(30);
  Pose pose(in_order.joints());
  std::seed_seq seed{5};
  std::mt19937 random(seed);
  const long before = allocations;
  for (int turn = 0; turn < 500; ++turn) {
    const int frame = static_cast<int>(random() % in_order.size());
    agent.evaluate(frame / 30.0, pose);
    ASSERT_TRUE(same_bits(pose, in_order[frame]));
    const Vec3 under = agent.root(frame / 30.0).translation;
    ASSERT_LT(on_ground(under - pose[0].translation).norm(), 0.001f);
  }
  for (const double time : {-5.0, 1e30, double{NAN}}) {
    agent.evaluate(time, pose);
    EXPECT_TRUE(same_bits(pose, in_order[time > 0 ? in_order.size() - 1 : 0])) << time;
  }
  EXPECT_EQ(allocations, before);
}

TEST(TakeFile, PlaysTheSameAfterItIsStoredAndHasOneEncoding) {
  const Take take({"shot", 30, three_agents(solved().cast)});
  const std::string bytes = encode_take(take);
  const Take read = decode_take(bytes);
  EXPECT_EQ(encode_take(read), bytes);
  for (const TakeAgent& agent : take.agents()) {
    const Frames wanted = agent.frames(47), found = read.find(agent.name)->frames(47);
    ASSERT_EQ(found.size(), wanted.size());
    for (int frame = 0; frame < found.size(); ++frame) ASSERT_TRUE(same_bits(found[frame], wanted[frame]));
    EXPECT_EQ(read.find(agent.name)->root(1).translation, agent.root(1).translation);
  }
  // From three sources and out of order: another cast, a file that has only its own frames, and the first cast.
  const Take alone = decode_take(encode_take(take.select(std::array<std::string, 1>{"b.9"})));
  const Cast again(solved().graph.library());
  EXPECT_EQ(encode_take(Take({"shot", 30, {three_agents(again)[2], alone.agents()[0], take.agents()[0]}})), bytes);
}

TEST(TakeFile, RefusesWhatIsCutOrNewerAndSurvivesAnyChangeOfItsMotions) {
  const std::string bytes = encode_take(Take({"shot", 30, three_agents(solved().cast)}));
  for (const std::size_t size : {std::size_t{9}, std::size_t{12}, bytes.size() / 2, bytes.size() - 1})
    EXPECT_TRUE(refuses([&] { (void)decode_take(bytes.substr(0, size)); }, {"damaged"})) << size;
  std::string newer = bytes;
  newer[8] = 2;
  EXPECT_TRUE(refuses([&] { (void)decode_take(newer); }, {"version 2", "newer Gambol"}));

  // The checksum is made good, as by a faulty writer, so that the reader's own checks are reached.
  int refused = 0;
  for (std::size_t back = 5; back < 1500; back += 13) {
    std::string changed = bytes;
    changed[changed.size() - back] ^= static_cast<char>(1 << back % 8);
    const auto sum =
        static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(changed.data()), changed.size() - 4));
    std::memcpy(&changed[changed.size() - 4], &sum, 4);
    try {
      const Take take = decode_take(changed);
      for (const TakeAgent& agent : take.agents()) {
        Pose pose(agent.role().base.size());
        for (int step = 0; step < 20; ++step) agent.evaluate(0.41 * step, pose);
      }
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 10);
}

TEST(Take, SelectsAndGathers) {
  const std::vector<TakeAgent> agents = three_agents(solved().cast);
  const Take take({"shot", 30, agents, {}, {.shot = 7}});
  for (const auto& [pattern, count] : {std::pair("b", 2), {"b.?", 1}, {"[ab]*", 3}})
    EXPECT_EQ(take.select(std::array<std::string, 1>{pattern}).agents().size(), count) << pattern;
  EXPECT_TRUE(refuses([&] { (void)take.select(std::array<std::string, 1>{"b.11"}); }, {"b.11", "nearest is \"b.10\""}));
  EXPECT_TRUE(refuses([&] { Take({"shot", 30, {agents[0], agents[0]}}); }, {"two agents", "\"a\""}));

  const auto part = [&](int index, std::vector<TakeAgent> own, std::uint64_t shot = 7) {
    return Take({"shot", 30, std::move(own), {}, {index, 3, shot}});
  };
  const auto joined = [](const std::vector<Take>& parts) {
    const std::array<std::string, 3> names = {"x.take", "y.take", "z.take"};
    return gather(parts, std::span(names).first(parts.size()));
  };
  const Take first = part(0, {agents[1]}), empty = part(1, {}), last = part(2, {agents[2], agents[0]});
  EXPECT_EQ(encode_take(joined({last, decode_take(encode_take(empty)), first})), encode_take(take));
  EXPECT_TRUE(refuses([&] { joined({empty}); }, {"shards 0/3, 2/3 are missing"}));
  EXPECT_TRUE(refuses([&] { joined({first, last, first}); }, {"z.take", "0/3 is also in x.take"}));
  EXPECT_TRUE(refuses([&] { joined({part(1, {}, 8), first, last}); }, {"x.take: ", "another shot"}));
  EXPECT_TRUE(refuses([&] { joined({first, last, take}); }, {"z.take: ", "shard 0/1"}));
}

TEST(TakeExport, LeavesNothingWhenItIsStopped) {
  const Take take({"shot", 30, three_agents(solved().cast)});
  for (const char* name : {"out.take", "out.glb", "out.gltf", "out.fbx", "out.usda", "out.bvh"}) {
    std::atomic<int> asked = 0, most = INT_MAX;
    const Monitor monitor{.should_stop = [&] { return ++asked >= most; }};
    save_take(take, Scratch() / name, monitor);
    most = asked.exchange(0) - 1;
    const Scratch folder;
    EXPECT_THROW(save_take(take, folder / name, monitor), Cancelled) << name;
    EXPECT_TRUE(std::filesystem::is_empty(folder.path())) << name;
  }
}

}  // namespace
}  // namespace gambol::test
