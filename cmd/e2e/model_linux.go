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

// Object is a JSON object.
type Object = map[string]any

// MockModel stands in for the model of a real agent. It has the agent run each of
// the commands in turn, and says "All done." when the channel is closed.
func MockModel(t *testing.T, commands <-chan string) (url string, printed <-chan string) {
	t.Helper()
	results := make(chan string, 100)
	return ServeModel(t, func(r *http.Request, _, result []byte) (command string) {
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

// ServeModel asks next for each command that an agent is to run, or for none to end its turn.
// result is the end of the request's body, from what the last command printed, and nil before the first.
func ServeModel(t *testing.T, next func(r *http.Request, body, result []byte) string) (url string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var reply func(turn, command string) []Object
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
			fmt.Fprintf(w, "data: %s\n\n", ToJSON(event))
		}
	}))
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.URL
}

// ScriptedModel has an agent run one shell command, and hands over what that printed.
func ScriptedModel(t *testing.T, command string) (url string, printed <-chan string) {
	t.Helper()
	commands := make(chan string, 1)
	commands <- command
	close(commands)
	return MockModel(t, commands)
}

// ToJSON encodes a value that is known to have an encoding.
func ToJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// anthropicReply is for the agents that speak Anthropic's protocol, each with its own name for the shell.
func anthropicReply(shell string) func(turn, command string) []Object {
	return func(turn, command string) []Object { return anthropicEvents(shell, turn, command) }
}

func anthropicEvents(shell, turn, command string) []Object {
	block, delta, stop := Object{"type": "text", "text": ""}, Object{"type": "text_delta", "text": "All done."}, "end_turn"
	if command != "" {
		block, stop = Object{"type": "tool_use", "id": "toolu_" + turn, "name": shell, "input": Object{}}, "tool_use"
		delta = Object{"type": "input_json_delta", "partial_json": ToJSON(Object{"command": command, "description": "Work"})}
	}
	usage := Object{"input_tokens": 1, "output_tokens": 1}
	return []Object{
		{"type": "message_start", "message": Object{"id": "msg_" + turn, "type": "message", "role": "assistant", "model": "mock", "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": Object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func codexReply(turn, command string) []Object {
	item := Object{"type": "message", "id": "msg_" + turn, "role": "assistant", "content": []Object{{"type": "output_text", "text": "All done."}}}
	if command != "" {
		arguments := ToJSON(Object{"cmd": command, "yield_time_ms": 30_000})
		item = Object{"type": "function_call", "call_id": "call_" + turn, "name": "exec_command", "arguments": arguments}
	}
	return []Object{
		{"type": "response.created", "response": Object{"id": "resp_" + turn}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": Object{"id": "resp_" + turn}},
	}
}

func geminiReply(_, command string) []Object {
	part := Object{"text": "All done."}
	if command != "" {
		part = Object{"functionCall": Object{"name": "run_shell_command", "args": Object{"command": command}}}
	}
	return []Object{{"candidates": []Object{{"content": Object{"role": "model", "parts": []Object{part}}, "finishReason": "STOP"}}}}
}
