// A client that is generated from the protos, with nothing added. Usage: client HOST:PORT
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	arbiterv1 "arbiter/v1"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"
)

func main() {
	connection, err := grpc.Dial(os.Args[1], grpc.WithInsecure())
	if err != nil {
		log.Fatal(err)
	}
	combat := arbiterv1.NewCombatServiceClient(connection)
	side := func(id string) *arbiterv1.Combatant {
		return &arbiterv1.Combatant{Source: &arbiterv1.Combatant_Archetype{Archetype: id}}
	}
	request := &arbiterv1.ResolveAttackRequest{Attacker: side("hero"), Defender: side("goblin")}
	reply, err := combat.ResolveAttack(context.Background(), request)
	if err != nil {
		log.Fatal(err)
	}
	request.Defender = side("nobody")
	_, err = combat.ResolveAttack(context.Background(), request)
	fmt.Println(len(reply.Strikes), status.Convert(err).Details()[0].(*errdetails.ErrorInfo).Reason)
}
