#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace radical {

// Distributes indexed tasks over threads. Workers start at the first job that can use them and are
// joined by the destructor, so none outlives a call from R or exists when the process forks.
class ThreadPool {
 public:
  // The main thread, which constructed the pool, has `thread_index` 0.
  using Task = std::function<void(std::size_t task_index, std::size_t thread_index)>;

  // The main thread calls `poll` before each of its tasks. `poll` may throw to cancel the job.
  ThreadPool(std::size_t thread_count, std::function<void()> poll);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  std::size_t get_thread_count() const { return thread_count_; }

  // Calls `task` for each index in [0, `task_count`). Each thread receives increasing indices.
  // Rethrows the main thread's exception if it has one, else the first worker exception.
  void run(std::size_t task_count, const Task& task);

 private:
  void start_workers(std::size_t thread_count);
  void run_worker_loop(std::size_t thread_index);
  void wait_for_job(std::size_t last_job_id);
  void run_pending_tasks(std::size_t thread_index);

  std::size_t thread_count_;
  std::function<void()> poll_;
  std::vector<std::thread> workers_;

  const Task* task_ = nullptr;
  std::size_t task_count_ = 0;
  std::atomic<std::size_t> next_task_index_{0};
  std::atomic<std::size_t> job_id_{0};
  std::atomic<std::size_t> active_worker_count_{0};
  std::atomic<bool> is_job_open_{false};
  std::atomic<bool> stop_requested_{false};

  std::mutex mutex_;
  std::condition_variable job_available_;
  std::exception_ptr error_;
};

}  // namespace radical
