// What LabService answers, once it has its packs. Nothing here waits on anything but `pause`.

#ifndef ARBITER_CONTENT_LAB_H_
#define ARBITER_CONTENT_LAB_H_

#include <vector>

#include "absl/status/statusor.h"
#include "arbiter/v1/lab_service.pb.h"
#include "base/decision.h"
#include "content/files.h"
#include "content/load.h"

namespace arbiter::content::lab {

std::vector<PackFile> FilesIn(const v1::PackSource& source);

v1::ListTemplatesResponse ListTemplates();
v1::ExportPackResponse Export(const Catalog& catalog);
v1::CheckPackResponse Report(const LoadedPack& loaded, bool with_pack);
v1::DiffPacksResponse Compare(const Catalog& before, const Catalog& after);

absl::StatusOr<v1::TryPackResponse> Try(const v1::TryPackRequest& request, const Catalog& catalog,
                                        const Pause& pause);
absl::StatusOr<v1::TestPackResponse> Test(const v1::TestPackRequest& request,
                                          const Catalog& catalog, const Pause& pause);

}  // namespace arbiter::content::lab

#endif  // ARBITER_CONTENT_LAB_H_
