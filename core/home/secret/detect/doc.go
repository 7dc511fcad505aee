// Package detect guesses what in a text is a secret. It changes nothing: package secret does that.
//
// There is one detector, [Scan], and nothing decides beforehand which texts are worth giving to it.
// It takes these steps:
//
//  1. A reader for the file's format finds the named values (read_*.go). The readers are written
//     by hand, since masking needs byte offsets, also in text that a real parser would refuse.
//  2. One pass over the words finds what no format explains: tokens, URLs, arguments, and pairs
//     in strings and comments (words.go).
//  3. Among the settings, long random words count with no name (unnamed.go, hex.go).
//  4. A value that was found counts wherever else it stands (repeats.go).
//  5. The safety net takes any secret's name with a value after it, whatever the steps before
//     made of that line (assignments.go), and some more addresses and arguments.
//
// Steps 1 to 4 are generous, as suits a file such as .zshrc that is always masked: any value under a
// secret's name counts. [Search] is asked about any file at all, so it scans it and then lets a
// judge weigh each finding (judge.go). It also knows files that can only be hidden (wholefile.go).
//
// # Changing the rules
//
// Placeholders are numbered by the findings, and wait in users' layers across upgrades. So steps 1 to 4
// should go on finding exactly what they find today. To find more, add to the safety net, whose
// findings are numbered apart. To find less, call a finding a lookalike (lookalikes.go), which keeps its number.
package detect
