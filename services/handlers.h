// The RPCs that need more than the rules. The Dispatcher serves all the others.

#ifndef ARBITER_SERVICES_HANDLERS_H_
#define ARBITER_SERVICES_HANDLERS_H_

#include <functional>
#include <utility>

#include "server/routes.h"
#include "services/backend.h"

namespace arbiter::services {

// Each has a file of its own, and a line in AllRoutes.
void AddAutoAttack(Backend& backend, Routes& routes);
void AddPlay(Backend& backend, Routes& routes);
void AddJournalService(Backend& backend, Routes& routes);
void AddWatchEntries(Backend& backend, Routes& routes);
void AddBalanceService(Backend& backend, Routes& routes);
void AddLabService(Backend& backend, Routes& routes);
void AddKeyService(Backend& backend, Routes& routes);
void AddProfileLists(Backend& backend, Routes& routes);
void AddRealmService(Backend& backend, Routes& routes);
void AddSupportReports(Backend& backend, Routes& routes);
void AddUndoEntries(Backend& backend, Routes& routes);
void AddFreezeProfile(Backend& backend, Routes& routes);
void AddExportProfile(Backend& backend, Routes& routes);
void AddEraseProfile(Backend& backend, Routes& routes);
// It tells of the routes before it, and so comes last.
void AddServerService(std::function<absl::Status()> readiness, Routes& routes);

inline Routes AllRoutes(Backend& backend, std::function<absl::Status()> readiness) {
  Routes routes;
  backend.dispatcher.AddRoutes(routes);
  AddAutoAttack(backend, routes);
  AddPlay(backend, routes);
  AddJournalService(backend, routes);
  AddWatchEntries(backend, routes);
  AddBalanceService(backend, routes);
  AddLabService(backend, routes);
  AddKeyService(backend, routes);
  AddProfileLists(backend, routes);
  AddRealmService(backend, routes);
  AddSupportReports(backend, routes);
  AddUndoEntries(backend, routes);
  AddFreezeProfile(backend, routes);
  AddExportProfile(backend, routes);
  AddEraseProfile(backend, routes);
  AddServerService(std::move(readiness), routes);
  return routes;
}

}  // namespace arbiter::services

#endif  // ARBITER_SERVICES_HANDLERS_H_
