// LabService. A stored pack is fetched by a reader, a draft is loaded by the lab's own workers, and
// what is played goes on to the oddsmaker.

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "absl/functional/any_invocable.h"
#include "arbiter/v1/lab_service.pb.h"
#include "base/errors.h"
#include "base/status_macros.h"
#include "content/lab.h"
#include "services/handlers.h"
#include "storage/realms.h"

namespace arbiter::services {
namespace {

namespace lab = ::arbiter::content::lab;
using ::arbiter::content::LoadedPack;

using Stored = absl::StatusOr<std::shared_ptr<const Catalog>>;

template <typename Response>
Answer Answered(Response response) {
  return ToAnswer<Response>(std::move(response));
}

void Fetch(Backend& backend, const Rpc& rpc, const std::string& digest,
           absl::AnyInvocable<void(Stored)> next) {
  if (digest.empty() || digest == rpc.realm->catalog->digest()) return next(rpc.realm->catalog);
  backend.slow_reader.Submit(
      rpc.deadline,
      [&backend, realm = rpc.realm->key, digest](storage::Connection& connection) -> Stored {
        // The cache would also give another realm's.
        RETURN_IF_ERROR(storage::GetPackVersion(connection, realm, digest).status());
        return backend.realms.LoadPack(connection, realm, digest);
      },
      std::move(next));
}

// Runs `work(const LoadedPack&, Reply)` on one of the lab's threads. `source` must last until then.
void WithPack(Backend& backend, const Rpc& rpc, const v1::PackSource& source, Reply reply,
              absl::AnyInvocable<void(const LoadedPack&, Reply)> work) {
  if (!source.files().empty() && !source.digest().empty()) {
    return reply(BadField("pack.digest", "does not go with files: give only one"));
  }
  auto load = [rpc, &source, reply = std::move(reply), work = std::move(work)](
                  const Stored& stored, const Pause& pause) mutable {
    if (absl::Status stop = stored.ok() ? pause() : stored.status(); !stop.ok()) return reply(stop);
    // An editor gives up on a draft with the next key.
    if (rpc.cancelled()) return reply(absl::CancelledError("the client went away"));
    work(source.files().empty() ? LoadedPack{.catalog = *stored}
                                : content::LoadUpload(lab::FilesIn(source)),
         std::move(reply));
  };
  Fetch(backend, rpc, source.digest(),
        [&backend, deadline = rpc.deadline, load = std::move(load)](Stored stored) mutable {
          backend.lab_workers.Submit(deadline, std::bind_front(std::move(load), std::move(stored)));
        });
}

void ListTemplates(const Rpc& /*rpc*/, const v1::ListTemplatesRequest& /*request*/, Reply reply) {
  reply(Answered(lab::ListTemplates()));
}

void ExportPack(Backend& backend, const Rpc& rpc, const v1::ExportPackRequest& request,
                Reply reply) {
  const auto source = std::make_shared<v1::PackSource>();
  source->set_digest(request.digest());
  WithPack(backend, rpc, *source, std::move(reply), [source](const LoadedPack& loaded, Reply done) {
    done(Answered(lab::Export(*loaded.catalog)));
  });
}

void CheckPack(Backend& backend, const Rpc& rpc, v1::CheckPackRequest request, Reply reply) {
  const auto kept = std::make_shared<const v1::CheckPackRequest>(std::move(request));
  WithPack(backend, rpc, kept->pack(), std::move(reply),
           [kept](const LoadedPack& loaded, Reply done) {
             done(Answered(lab::Report(loaded, kept->with_pack())));
           });
}

void DiffPacks(Backend& backend, const Rpc& rpc, v1::DiffPacksRequest request, Reply reply) {
  const auto kept = std::make_shared<const v1::DiffPacksRequest>(std::move(request));
  Fetch(backend, rpc, kept->against_digest(),
        [&backend, rpc, kept, reply = std::move(reply)](const Stored& before) mutable {
          if (!before.ok()) return reply(before.status());
          WithPack(backend, rpc, kept->pack(), std::move(reply),
                   [kept, before](const LoadedPack& after, Reply done) {
                     if (after.catalog == nullptr) return done(after.status());
                     done(Answered(lab::Compare(**before, *after.catalog)));
                   });
        });
}

// `Play` is lab::Try or lab::Test.
template <typename Request, auto Play>
void PlayPack(Backend& backend, const Rpc& rpc, Request request, Reply reply) {
  const auto kept = std::make_shared<const Request>(std::move(request));
  WithPack(backend, rpc, kept->pack(), std::move(reply),
           [&backend, rpc, kept](const LoadedPack& loaded, Reply done) {
             if (loaded.catalog == nullptr) return done(loaded.status());
             const auto play = [kept, catalog = loaded.catalog](const Pause& pause) {
               return ToAnswer(Play(*kept, *catalog, pause));
             };
             backend.oddsmaker.Solve(rpc, play, std::move(done));
           });
}

}  // namespace

void AddLabService(Backend& backend, Routes& routes) {
  const auto bound = [&](auto* handle) { return std::bind_front(handle, std::ref(backend)); };
  routes.Unary<v1::ListTemplatesRequest>(v1::ROLE_READ, ListTemplates);
  routes.Unary<v1::ExportPackRequest>(v1::ROLE_READ, bound(ExportPack));
  routes.Unary<v1::CheckPackRequest>(v1::ROLE_READ, bound(CheckPack));
  routes.Unary<v1::DiffPacksRequest>(v1::ROLE_READ, bound(DiffPacks));
  routes.Unary<v1::TryPackRequest>(v1::ROLE_READ, bound(PlayPack<v1::TryPackRequest, lab::Try>));
  routes.Unary<v1::TestPackRequest>(v1::ROLE_READ, bound(PlayPack<v1::TestPackRequest, lab::Test>));
}

}  // namespace arbiter::services
