// Package scan finds what runs have changed.
//
// A backend says only which of its entries a run has touched (marks.go). The walk (walk.go) sets three versions
// of each such path side by side (compare.go): the layer's, the user's, and the base, which is the ledger's
// record of the user's version when the layer took it.
//
//   - If the layer's version equals either of the others, there is no change.
//   - If the user's version differs from the base, the change is a conflict.
//
// Files and links are judged in leaf.go, directories in directory.go and deletions in deleted.go.
// The other files each add one rule: for caches, databases, the user's links, agents' settings, and hooks that are held back.
// A scan only reads. RecordBases then notes in the ledger what it has learnt.
package scan
