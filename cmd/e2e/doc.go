// Package e2e tests Quarters as its users meet it: the real binary, with real
// shells and tools, in throwaway homes. Scripts under testdata cover commands.
//
// What needs a terminal, a race or a random tree is a Go test in one of the
// packages below, which share the World of this one. go test gives each package
// ten minutes, which would not be enough for all of them on two cores.
package e2e
