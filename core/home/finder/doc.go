// Package finder searches a whole home for the files that hold secrets. Package detect judges each
// file by its contents; this one decides which files to read, and spares later searches the reading.
//
// The walk (walk.go) gives each directory a zone, such as settings or source code, by its name and what
// it holds (zone.go). The zone decides which files are read, and how much a value in them must look
// like a secret (choose.go). Links among the settings are followed (links.go).
//
// The walk's tree of nodes is saved as the index (index.go). The next search starts from that tree, and
// reads a file or lists a directory only if its stamp has changed (stamp.go).
package finder
