// Package sandbox starts a program with another view of the file system, or
// with less access to it: by namespaces and Landlock on Linux, by Seatbelt on
// macOS. What to set up is given as data, and a step that fails stops the start.
//
// On Linux a Plan goes through three stages:
//
//   - rules (rules.go) reduce its lists to one access for each path that differs from its directory;
//   - a layout (layout_linux.go) picks the mounts that carry those out, given what is on the disk;
//   - a mounter (mounts_linux.go) turns the mounts into system calls, which package forkexec makes in the child.
//
// Where the user can have no mounts, the policy becomes Landlock's grants instead (grants_linux.go).
package sandbox
