package holders_test

import (
	"fmt"
	"os/exec"
	"slices"
	"testing"

	"example.com/quarters/core/space"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/proc"
)

func pids(t *testing.T, found []holders.Holder, err error) (all []int) {
	t.Helper()
	spacetest.Must(t, err)
	for _, holder := range found {
		all = append(all, holder.PID)
		if !holder.Detached || holder.Agent {
			t.Errorf("a shell with no supervisor is %+v", holder)
		}
	}
	slices.Sort(all)
	return all
}

func wantHolders(t *testing.T, store space.Store, sp space.Space, want ...int) {
	t.Helper()
	found, err := holders.Find(store, sp)
	slices.Sort(want)
	if !slices.Equal(pids(t, found, err), want) {
		t.Errorf("%s is held by %+v, want %v", sp.Root, found, want)
	}
}

func TestStopEndsOneSpaceAndNoOther(t *testing.T) {
	a, b := spacetest.New(t, nil), spacetest.New(t, nil)
	work, longer, namesake := a.Create(t, "work", space.Clean, nil), a.Create(t, "work2", space.Clean, nil), b.Create(t, "work", space.Clean, nil)
	wantHolders(t, a.Store, work)
	first, second := spacetest.Occupy(t, work), spacetest.Occupy(t, work)
	inLonger, inNamesake := spacetest.Occupy(t, longer), spacetest.Occupy(t, namesake)
	wantHolders(t, a.Store, work, first, second)

	stopped, err := holders.Stop(a.Store, work)
	if got := pids(t, stopped, err); !slices.Equal(got, []int{min(first, second), max(first, second)}) {
		t.Errorf("stopped %v, want %d and %d", got, first, second)
	}
	wantHolders(t, a.Store, work)
	wantHolders(t, a.Store, longer, inLonger)
	wantHolders(t, b.Store, namesake, inNamesake)
}

func TestATreeIsOneHolderAndEndsWhole(t *testing.T) {
	a := spacetest.New(t, nil)
	sp := a.Create(t, "work", space.Clean, nil)
	// One child bears the mark and one does not. Each prints its pid, and waits for input that never comes.
	const child = `/bin/sh -c 'echo $$; read line' <&3 &`
	top := exec.Command("/bin/sh", "-c", "exec 3<&0; "+child+" unset QUARTERS_SPACE_ROOT; "+child+" wait")
	top.Env = []string{"QUARTERS_SPACE_ROOT=" + sp.Root}
	input, _ := top.StdinPipe()
	output, _ := top.StdoutPipe()
	spacetest.Must(t, top.Start())
	defer func() { input.Close(); _ = top.Wait() }()
	var children [2]int
	_, err := fmt.Fscan(output, &children[0], &children[1])
	spacetest.Must(t, err)

	wantHolders(t, a.Store, sp, top.Process.Pid)
	_, err = holders.Stop(a.Store, sp)
	spacetest.Must(t, err)
	for _, pid := range children {
		if process, ok := proc.Lookup(pid); ok && process.Alive() {
			t.Errorf("%+v is still there", process)
		}
	}
}
