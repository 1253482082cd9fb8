# Calls Arbiter with JSON over HTTP, from a Godot 3 game server. Add it to the tree, and then:
#
#     var reply = yield(arbiter.request("ProgressionService/GetProfile", {"profileId": "ada"}), "completed")
#
# A failure is {"error": {"code": "not_found", "reason": "PROFILE_NOT_FOUND", "message": "..."}}.
extends Node

const ATTEMPTS = 8
const ATTEMPT_SECONDS = 2
# No answer was reached, or it was lost. Any other error is the answer.
const UNANSWERED = ["unavailable", "canceled", "deadline_exceeded", "resource_exhausted"]

var url := "http://127.0.0.1:8080"
var key := ""


# Every call that changes something needs one as its "requestId", or it is not safe to repeat.
func new_id() -> String:
	return Crypto.new().generate_random_bytes(16).hex_encode()


func request(rpc: String, fields: Dictionary):
	var reply: Dictionary = yield(_send(rpc, fields), "completed")
	for retry in range(ATTEMPTS - 1):
		if not (reply.has("error") and reply.error.code in UNANSWERED):
			break
		push_warning("trying again after " + reply.error.code)
		var pause := min(0.05 * pow(2, retry), 1.0) * rand_range(0.5, 1.0)
		yield(get_tree().create_timer(pause), "timeout")
		reply = yield(_send(rpc, fields), "completed")
	return reply


func _send(rpc: String, fields: Dictionary):
	var headers := [
		"Content-Type: application/json",
		"Connect-Timeout-Ms: %d" % (ATTEMPT_SECONDS * 1000),
	]
	if key:
		headers.append("Authorization: Bearer " + key)
	var http := HTTPRequest.new()
	http.timeout = ATTEMPT_SECONDS
	add_child(http)
	var address := "%s/arbiter.v1.%s" % [url, rpc]
	if http.request(address, headers, true, HTTPClient.METHOD_POST, to_json(fields)) != OK:
		http.queue_free()
		yield(get_tree(), "idle_frame")
		return _unreachable()
	var ending: Array = yield(http, "request_completed")
	http.queue_free()
	return _read(ending[0], ending[1], ending[3])


func _read(result: int, status: int, body: PoolByteArray) -> Dictionary:
	if result != HTTPRequest.RESULT_SUCCESS:
		return _unreachable()
	var json = JSON.parse(body.get_string_from_utf8()).result
	# Anything else is from a proxy on the way.
	if not json is Dictionary or (status != 200 and not json.has("details")):
		return _unreachable()
	if status == 200:
		return json
	var reason: String = json.details[0].reason
	return {"error": {"code": json.code, "reason": reason, "message": json.get("message", "")}}


func _unreachable() -> Dictionary:
	return {"error": {"code": "unavailable", "reason": "", "message": "no answer from " + url}}
