#include "runtime/thread_pool.h"

#include <algorithm>
#include <chrono>
#include <system_error>
#include <utility>

namespace radical {

ThreadPool::ThreadPool(std::size_t thread_count, std::function<void()> poll)
    : thread_count_(thread_count), poll_(std::move(poll)) {}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    stop_requested_ = true;
    ++job_id_;
  }
  job_available_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::run(std::size_t task_count, const Task& task) {
  task_ = &task;
  task_count_ = task_count;
  next_task_index_ = 0;
  if (task_count > 1 && thread_count_ > 1) {
    start_workers(std::min(task_count, thread_count_));
    {
      const std::lock_guard<std::mutex> lock(mutex_);
      is_job_open_ = true;
      ++job_id_;
    }
    job_available_.notify_all();
  }
  run_pending_tasks(0);
  // A worker that wakes after this skips the job, so the main thread never waits for a wake-up.
  is_job_open_ = false;
  while (active_worker_count_ != 0) std::this_thread::yield();
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void ThreadPool::start_workers(std::size_t thread_count) {
  try {
    while (workers_.size() + 1 < thread_count) {
      workers_.emplace_back(&ThreadPool::run_worker_loop, this, workers_.size() + 1);
    }
  } catch (const std::system_error&) {
    // The system thread limit is reached. Results do not depend on the thread count.
    thread_count_ = workers_.size() + 1;
  }
}

void ThreadPool::run_worker_loop(std::size_t thread_index) {
  std::size_t last_job_id = 0;
  while (true) {
    wait_for_job(last_job_id);
    last_job_id = job_id_;
    if (stop_requested_) return;
    ++active_worker_count_;
    if (is_job_open_) run_pending_tasks(thread_index);
    --active_worker_count_;
  }
}

// Spins before it blocks, because the interval between jobs is often below the wake-up latency.
void ThreadPool::wait_for_job(std::size_t last_job_id) {
  constexpr std::chrono::milliseconds kSpinDuration{1};
  const auto spin_deadline = std::chrono::steady_clock::now() + kSpinDuration;
  while (std::chrono::steady_clock::now() < spin_deadline) {
    if (job_id_ != last_job_id) return;
    std::this_thread::yield();
  }
  std::unique_lock<std::mutex> lock(mutex_);
  job_available_.wait(lock, [&] { return job_id_ != last_job_id; });
}

void ThreadPool::run_pending_tasks(std::size_t thread_index) {
  try {
    for (std::size_t task = next_task_index_++; task < task_count_; task = next_task_index_++) {
      if (thread_index == 0) poll_();
      (*task_)(task, thread_index);
    }
  } catch (...) {
    next_task_index_ = task_count_;
    const std::lock_guard<std::mutex> lock(mutex_);
    // The main thread's exception has priority, because it may be a user interrupt.
    if (!error_ || thread_index == 0) error_ = std::current_exception();
  }
}

}  // namespace radical
