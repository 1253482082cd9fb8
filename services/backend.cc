#include "services/backend.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <thread>

#include "absl/time/time.h"
#include "base/status_macros.h"
#include "rules/engine/commands.h"
#include "services/version.h"

namespace arbiter::services {
namespace {

storage::CommitterOptions Measured(Metrics& metrics) {
  prometheus::Histogram& sizes =
      metrics.Histogram("arbiter_commit_batch_size", "How many calls shared a commit.",
                        {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024});
  prometheus::Histogram& durations = metrics.Histogram(
      "arbiter_commit_duration_seconds",
      "How long a transaction took, from its first lock to its commit.", Metrics::LatencyBuckets());
  return {.on_commit = [&](size_t commands, absl::Duration elapsed) {
    sizes.Observe(static_cast<double>(commands));
    durations.Observe(absl::ToDoubleSeconds(elapsed));
  }};
}

absl::Status CompilePack(Rulesets rulesets, const Catalog& catalog) {
  for (const Ruleset* ruleset : rulesets) {
    if (ruleset->compile_pack != nullptr) RETURN_IF_ERROR(ruleset->compile_pack(catalog));
  }
  return absl::OkStatus();
}

int HalfOfTheCores() {
  return std::max(static_cast<int>(std::thread::hardware_concurrency()) / 2, 1);
}

}  // namespace

Backend::Backend(storage::Database& opened, Rulesets rulesets)
    : database(opened),
      commands(CommandsOf(rulesets)),
      game(rulesets, metrics),
      realms(std::bind_front(CompilePack, rulesets)),
      committer(database, Measured(metrics)),
      reader(database),
      slow_reader(database, {.threads = 2, .max_queue = 64}),
      ranker(database, {.threads = 2}),
      watcher(database, {.threads = 2}),
      auditor(database, {.threads = 1, .max_queue = 16}),
      large_reader(database, {.threads = 1}),
      support(database, {.threads = 2, .max_queue = 64}),
      eraser(database, {.threads = 1, .max_queue = 64}),
      oddsmaker(HalfOfTheCores()),
      command_workers(
          {.work = "long commands", .cores = HalfOfTheCores(), .threads = 16, .max_jobs = 256}),
      lab_workers({.work = "drafts to load", .cores = 2, .threads = 2, .max_jobs = 32}),
      dispatcher(commands, committer, reader, command_workers, oddsmaker, realms, game) {
  metrics.Sample("arbiter_commit_queue_depth", "Calls that wait for their commit.",
                 [this] { return static_cast<double>(committer.queue_depth()); });
  metrics.Sample("arbiter_balance_jobs",
                 "Previews, forecasts and simulations that are being worked on.",
                 [this] { return oddsmaker.jobs(); });
  metrics.Sample("arbiter_packs_checksum",
                 "Equal on replicas that run the same pack in every realm.",
                 [this] { return realms.PacksChecksum(); });
  metrics.Gauge("arbiter_build_info", "1, with the release as a label.", {{"version", kVersion}})
      .Set(1);
}

Backend::~Backend() { Stop(); }

void Backend::Stop() {
  if (!stopping.HasBeenNotified()) stopping.Notify();
  alarms.Stop();
  eraser.Stop();
  support.Stop();
  watcher.Stop();
  auditor.Stop();
  ranker.Stop();
  slow_reader.Stop();
  reader.Stop();
  large_reader.Stop();
  lab_workers.Stop();
  oddsmaker.Stop();
  command_workers.Stop();
  committer.Stop();
}

}  // namespace arbiter::services
