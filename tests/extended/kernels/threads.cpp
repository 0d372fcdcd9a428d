#include <stdexcept>
#include <string>

#include "check.h"

namespace radical {
namespace {

std::string catch_message(ThreadPool& pool, size_t task_count, const ThreadPool::Task& task) {
  try {
    pool.run(task_count, task);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "";
}

void check_task_order(ThreadPool& pool, size_t task_count) {
  std::vector<int> call_counts(task_count);
  std::vector<std::vector<size_t>> indices(pool.get_thread_count());
  pool.run(task_count, [&](size_t task_index, size_t thread_index) {
    ++call_counts[task_index];
    indices[thread_index].push_back(task_index);
  });
  for (const int count : call_counts) expect_equal("calls of a task", count, 1);
  for (const auto& list : indices) {
    expect_true("task order", std::is_sorted(list.begin(), list.end()));
  }
}

// Each task waits for the other, so both threads must run. Then the given threads throw.
std::string throw_on_threads(ThreadPool& pool, bool on_main_thread) {
  std::atomic<int> started_count{0};
  return catch_message(pool, 2, [&](size_t, size_t thread_index) {
    ++started_count;
    while (started_count < 2) std::this_thread::yield();
    if (thread_index == 1) throw std::runtime_error("worker");
    if (on_main_thread) throw std::runtime_error("main");
  });
}

}  // namespace

void check_thread_pool() {
  bool is_interrupted = false;
  ThreadPool pool(2, [&] {
    if (is_interrupted) throw std::runtime_error("interrupt");
  });
  for (size_t task_count = 0; task_count < 200; ++task_count) check_task_order(pool, task_count);
  expect_true("worker exception", throw_on_threads(pool, false) == "worker");
  // Long enough for the worker to stop spinning and block.
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  expect_true("main thread exception", throw_on_threads(pool, true) == "main");
  is_interrupted = true;
  expect_true("interrupt", catch_message(pool, 1, [](size_t, size_t) {}) == "interrupt");
  is_interrupted = false;
  check_task_order(pool, 100);
}

}  // namespace radical
