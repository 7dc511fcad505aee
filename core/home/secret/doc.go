// Package secret swaps the secrets in a file for placeholders, and puts them back after the file was edited.
//
// What is a secret is a guess, which package detect makes. What this package does with the guess is exact:
//
//   - [Masker.Mask] writes a placeholder over each finding. It is a mark (slots.go), wrapped so that the
//     file still parses and a shell expands it to nothing (form.go).
//   - A mark is a hash of the space, the file and the secret's name, and never of its value. So nothing
//     is stored: scanning the user's real file again tells which value each mark stands for.
//   - [Masker.Restore] puts the values back, and then scans its own result. It accepts a value only if it is found
//     again under the same name and in the same surroundings (setting.go). A run thus cannot move a placeholder
//     to where the secret would be sent elsewhere, or be left unmasked at the next launch.
//
// [Strip] empties the secrets, for a copy, and [Redact] blots them out, for display. Neither can be undone.
package secret
