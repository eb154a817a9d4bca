#include "gambol/tasks/detail/parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace gambol::detail {
namespace {

#ifdef GAMBOL_PLAIN_THREADS
// ThreadSanitizer cannot see how a TBB that was built without it orders its work.
void share_out(std::size_t count, const auto& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    for (std::size_t index = next++; index < count; index = next++) work(index);
  };
  std::vector<std::jthread> others(count > 1 ? 2 : 0);
  for (std::jthread& other : others) other = std::jthread(take_turns);
  take_turns();
}
#else
void share_out(std::size_t count, const auto& work) {
  // A thread that waits here takes no other work, which might want a lock that it holds.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, work); });
}
#endif

}  // namespace

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::mutex guard;
  std::atomic<std::size_t> first_failed = count;
  std::exception_ptr failure;
  share_out(count, [&](std::size_t index) {
    if (index > first_failed) return;
    try {
      work(index);
    } catch (...) {
      const std::scoped_lock lock(guard);
      if (index > first_failed) return;
      first_failed = index;
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

void for_each_in_parallel(std::size_t count, const Monitor& monitor, std::string_view stage,
                          const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> done = 0;
  for_each_in_parallel(count, [&](std::size_t index) {
    work(index);
    monitor.progress(stage, static_cast<double>(++done) / static_cast<double>(count));
  });
}

}  // namespace gambol::detail
