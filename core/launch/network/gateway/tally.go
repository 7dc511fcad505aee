package gateway

import (
	"slices"
	"sync"
	"time"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/launch/network/builtin"
	"example.com/quarters/core/layer/record"
)

// mostHosts is how many allowed hosts a run's record lists, and how many refused ones. A flood of one kind hides none of the other.
const mostHosts = 200

// tally is the account of one run's connections.
type tally struct {
	mu      sync.Mutex
	lines   []*record.Host
	index   map[lineKey]*record.Host
	allowed int // how many of the lines
}

// lineKey has no refusal for what was allowed.
type lineKey struct {
	target  netrule.Target
	refusal record.Refusal
}

// count adds a connection, and returns its line.
func (t *tally) count(key lineKey) *record.Host {
	t.mu.Lock()
	defer t.mu.Unlock()
	isAllowed, listed := key.refusal == "", t.allowed
	if !isAllowed {
		listed = len(t.lines) - t.allowed
	}
	if t.index[key] == nil && listed >= mostHosts {
		key.target = netrule.Target{Host: record.OtherHosts}
	}
	line := t.index[key]
	if line == nil {
		line = &record.Host{Target: key.target, Allowed: isAllowed, Refusal: key.refusal}
		line.Telemetry = !isAllowed && builtin.IsTelemetry(key.target.Host)
		t.lines, t.index[key] = append(t.lines, line), line
		if isAllowed {
			t.allowed++
		}
	}
	line.Connections, line.LastUnixNS = line.Connections+1, time.Now().UnixNano()
	return line
}

func (t *tally) edit(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
}

func (t *tally) hosts() (hosts []record.Host) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, line := range t.lines {
		hosts = append(hosts, *line)
	}
	return slices.DeleteFunc(hosts, func(host record.Host) bool { return host.Connections == 0 })
}

// account is where one connection is counted: with its own run, or with each that it may belong to.
type account map[*tally]*record.Host

func openAccount(runs []*Run, key lineKey) account {
	a := account{}
	for _, run := range runs {
		a[&run.tally] = run.tally.count(key)
	}
	return a
}

func (a account) edit(change func(*record.Host)) {
	for t, line := range a {
		t.edit(func() { change(line) })
	}
}
