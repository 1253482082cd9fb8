// A game that keeps its own units, and hands Arbiter only the dice: a knight fights a brigand under
// the tactics ruleset. Each round shows the odds first, and then resolves exactly those odds.
//
// In Unreal, the same calls belong in a module of the dedicated server, and off the game thread:
// docs/sdks.md says how.
//
// Usage: duel [HOST:PORT]

#include <grpcpp/grpcpp.h>

#include <chrono>
#include <cmath>
#include <iostream>
#include <memory>
#include <string>

#include "arbiter/v1/combat_service.grpc.pb.h"

namespace {

namespace v1 = ::arbiter::v1;

// Spreads calls over every address of the name, and has gRPC repeat a call that got no answer.
constexpr char kServiceConfig[] = R"json({
  "loadBalancingConfig": [{"round_robin": {}}],
  "methodConfig": [{
    "name": [{"service": "arbiter.v1.CombatService"}],
    "retryPolicy": {
      "maxAttempts": 5, "initialBackoff": "0.05s", "maxBackoff": "1s", "backoffMultiplier": 2,
      "retryableStatusCodes": ["UNAVAILABLE", "CANCELLED"]
    }
  }]
})json";

std::unique_ptr<v1::CombatService::Stub> Connect(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetServiceConfigJSON(kServiceConfig);
  return v1::CombatService::NewStub(
      grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments));
}

// A context serves one call, and its deadline covers that call's retries too.
std::unique_ptr<grpc::ClientContext> WithDeadline() {
  auto context = std::make_unique<grpc::ClientContext>();
  context->set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(5));
  return context;
}

v1::TacticsStats Unit(int hp, int hit, int atk, int def) {
  v1::TacticsStats stats;
  stats.set_hp(hp);
  stats.set_hit(hit);
  stats.set_atk(atk);
  stats.set_def(def);
  return stats;
}

grpc::Status PlayRound(v1::CombatService::Stub& combat, v1::TacticsStats& knight,
                       v1::TacticsStats& brigand) {
  v1::CreateProposalRequest question;
  *question.mutable_attacker()->mutable_tactics() = knight;
  *question.mutable_defender()->mutable_tactics() = brigand;
  v1::CreateProposalResponse odds;
  grpc::Status status = combat.CreateProposal(WithDeadline().get(), question, &odds);
  if (!status.ok()) return status;
  std::cout << std::lround(odds.attacker().hit_chance() * 100) << "% to hit, for "
            << odds.attacker().max_hit() << ".";

  // The token is also the request's id, so a retry cannot roll again.
  v1::ResolveAttackRequest attack;
  attack.set_proposal_token(odds.proposal_token());
  v1::ResolveAttackResponse result;
  status = combat.ResolveAttack(WithDeadline().get(), attack, &result);
  if (!status.ok()) return status;
  knight.set_hp(result.attacker().hp());
  brigand.set_hp(result.defender().hp());
  std::cout << " Knight " << knight.hp() << " HP, brigand " << brigand.hp() << " HP.\n";
  return grpc::Status::OK;
}

}  // namespace

int main(int argc, char** argv) {
  const auto combat = Connect(argc > 1 ? argv[1] : "127.0.0.1:50051");
  v1::TacticsStats knight = Unit(/*hp=*/24, /*hit=*/85, /*atk=*/11, /*def=*/5);
  v1::TacticsStats brigand = Unit(/*hp=*/26, /*hit=*/70, /*atk=*/12, /*def=*/3);
  while (knight.hp() > 0 && brigand.hp() > 0) {
    if (const grpc::Status status = PlayRound(*combat, knight, brigand); !status.ok()) {
      std::cerr << "duel: " << status.error_message() << '\n';
      return 1;
    }
  }
  std::cout << (knight.hp() > 0 ? "The knight wins.\n" : "The brigand wins.\n");
  return 0;
}
