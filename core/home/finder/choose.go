package finder

import (
	"slices"
	"strings"
	"unicode"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/secret/detect"
)

// reads reports whether the zone's search reads a file of that name.
func (z zone) reads(name string) bool {
	if z == gitDir {
		return name == "config" || name == "config.worktree" || name == "hgrc"
	}
	ending := endingOf(name)
	switch {
	case isLocalSecrets(name, ending):
		return true
	case z == samples, slices.Contains(assets.OtherEndings, ending), slices.Contains(assets.PublishedNames, name):
		return false
	case slices.Contains(assets.ScriptEndings, ending):
		return z == settings && isSettingsProgram(name, ending)
	case z.isCache():
		return detect.NamesSecrets(name)
	case z == settings:
		return true
	case z == source && isTemplate(name):
		return false
	case z == source && ending == "" && unicode.IsUpper(rune(name[0])): // such as a Makefile
		return false
	case slices.Contains(assets.NoteEndings, ending):
		return z == documents || (ending == "txt" && detect.NamesSecrets(name))
	}
	return ending == "" || slices.Contains(assets.DataEndings, ending) || (z == documents && detect.NamesSecrets(name))
}

// isSettingsProgram knows that an editor's settings are a program. Other programs are settings only if they are called so.
func isSettingsProgram(name, ending string) bool {
	isEditors := slices.Contains([]string{"lua", "vim", "el", "nu"}, ending)
	return isEditors || strings.Contains(name, "conf") || strings.Contains(name, "rc.") || detect.NamesSecrets(name)
}

// proof says how much a value must look like a secret in a file of that name.
func (z zone) proof(name string) detect.Proof {
	ending := endingOf(name)
	isCommitted := z == source && !hasPart(name, "secret", "secrets", "credentials", "creds", "private", "local")
	isProgram := slices.Contains(assets.ScriptEndings, ending) && !detect.NamesSettings(name)
	hasExamples := isCommitted || isProgram || ending == "md" || isTemplate(name)
	if hasExamples && !isLocalSecrets(name, ending) {
		return detect.Evident
	}
	return detect.Plausible
}

// isLocalSecrets knows the files in which a project keeps what must not be committed.
func isLocalSecrets(name, ending string) bool {
	name = strings.ToLower(name)
	isEnv := strings.HasPrefix(name, ".env") || ending == "env"
	isTerraforms := ending == "tfvars" || ending == "tfstate" || strings.HasSuffix(name, ".tfvars.json")
	isLogins := slices.Contains([]string{".npmrc", ".pypirc", ".netrc", ".pgpass", ".git-credentials", ".dev.vars"}, name)
	return (isEnv || isTerraforms || isLogins) && !isTemplate(name) && !slices.Contains(assets.OtherEndings, ending)
}

func isTemplate(name string) bool {
	return hasPart(name, "example", "examples", "sample", "samples", "template", "tmpl", "dist", "schema")
}

// hasPart reports whether a name has one of some words, between dots, dashes or underscores.
func hasPart(name string, words ...string) bool {
	for part := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		if slices.Contains(words, part) {
			return true
		}
	}
	return false
}

// endingOf returns what follows a name's last dot, in lower case. A backup has its original's, and a dotfile's own dot is none.
func endingOf(name string) string {
	name = strings.TrimSuffix(name, "~")
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 {
		return ""
	}
	if ending := strings.ToLower(name[dot+1:]); !slices.Contains(assets.BackupEndings, ending) {
		return ending
	}
	return endingOf(name[:dot])
}
