package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

type object = map[string]any

// mockModel stands in for the model of a real agent. It has the agent run each of
// the commands in turn, and says "All done." when the channel is closed.
func mockModel(t *testing.T, commands <-chan string) (url string, printed <-chan string) {
	t.Helper()
	results := make(chan string, 100)
	return serveModel(t, func(r *http.Request, _, result []byte) (command string) {
		if result != nil {
			results <- string(result)
		}
		select {
		case command = <-commands:
		case <-r.Context().Done():
		}
		return command
	}), results
}

// serveModel asks next for each command that an agent is to run, or for none to end its turn.
// result is the end of the request's body, from what the last command printed, and nil before the first.
func serveModel(t *testing.T, next func(r *http.Request, body, result []byte) string) (url string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var reply func(turn, command string) []object
		var tool, marker string
		switch {
		case r.URL.Path == "/v1/responses":
			reply, tool, marker = codexReply, `"name":"exec_command"`, `"function_call_output"`
		case strings.HasSuffix(r.URL.Path, ":streamGenerateContent"):
			reply, tool, marker = geminiReply, `"name":"run_shell_command"`, `"functionResponse"`
		case r.URL.Path == "/v1/messages" && bytes.Contains(body, []byte(`"name":"bash"`)):
			reply, tool, marker = anthropicReply("bash"), `"name":"bash"`, `"tool_use_id"`
		case r.URL.Path == "/v1/messages":
			reply, tool, marker = anthropicReply("Bash"), `"name":"Bash"`, `"tool_use_id"`
		default:
			http.Error(w, "only the model is here", http.StatusForbidden)
			return
		}
		command := ""
		if bytes.Contains(body, []byte(tool)) {
			var result []byte
			if at := bytes.LastIndex(body, []byte(marker)); at >= 0 {
				result = body[at:]
			}
			command = next(r, body, result)
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range reply(fmt.Sprint(bytes.Count(body, []byte(marker))), command) {
			if kind, named := event["type"]; named {
				fmt.Fprintf(w, "event: %s\n", kind)
			}
			fmt.Fprintf(w, "data: %s\n\n", toJSON(event))
		}
	}))
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.URL
}

// scriptedModel has an agent run one shell command, and hands over what that printed.
func scriptedModel(t *testing.T, command string) (url string, printed <-chan string) {
	t.Helper()
	commands := make(chan string, 1)
	commands <- command
	close(commands)
	return mockModel(t, commands)
}

func toJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// anthropicReply is for the agents that speak Anthropic's protocol, each with its own name for the shell.
func anthropicReply(shell string) func(turn, command string) []object {
	return func(turn, command string) []object { return anthropicEvents(shell, turn, command) }
}

func anthropicEvents(shell, turn, command string) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "All done."}, "end_turn"
	if command != "" {
		block, stop = object{"type": "tool_use", "id": "toolu_" + turn, "name": shell, "input": object{}}, "tool_use"
		delta = object{"type": "input_json_delta", "partial_json": toJSON(object{"command": command, "description": "Work"})}
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{"id": "msg_" + turn, "type": "message", "role": "assistant", "model": "mock", "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func codexReply(turn, command string) []object {
	item := object{"type": "message", "id": "msg_" + turn, "role": "assistant", "content": []object{{"type": "output_text", "text": "All done."}}}
	if command != "" {
		arguments := toJSON(object{"cmd": command, "yield_time_ms": 30_000})
		item = object{"type": "function_call", "call_id": "call_" + turn, "name": "exec_command", "arguments": arguments}
	}
	return []object{
		{"type": "response.created", "response": object{"id": "resp_" + turn}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": "resp_" + turn}},
	}
}

func geminiReply(_, command string) []object {
	part := object{"text": "All done."}
	if command != "" {
		part = object{"functionCall": object{"name": "run_shell_command", "args": object{"command": command}}}
	}
	return []object{{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}}}
}
