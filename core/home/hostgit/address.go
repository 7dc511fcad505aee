package hostgit

import (
	"net/url"
	"strings"
	"unicode"

	"example.com/quarters/core/home/gitconfig"
)

// Address is a repository on a server, without any password.
type Address struct {
	Scheme string // ssh, http or https
	Host   string // for ssh with its user, and for the others with its port
	Port   string // for ssh
	Path   string
}

// SSH is the scheme of every address that git reaches by ssh.
const SSH = "ssh"

// ParseAddress reads a URL as git does, and returns the login that one for HTTP may hold.
// It fails for a local path or another transport.
func ParseAddress(text string) (a Address, login string, ok bool) {
	scheme, rest, isURL := strings.Cut(text, "://")
	switch {
	case !isURL:
		a, ok = parseShortSSH(text)
	case scheme == "http" || scheme == "https":
		a.Scheme = scheme
		a.Host, a.Path, _ = strings.Cut(rest, "/")
		if at := strings.LastIndexByte(a.Host, '@'); at >= 0 {
			login, a.Host = a.Host[:at], a.Host[at+1:]
		}
		a.Path, ok = "/"+a.Path, true
	case scheme == "ssh" || scheme == "git+ssh" || scheme == "ssh+git":
		if decoded, err := url.PathUnescape(rest); err == nil {
			rest = decoded
		}
		host, path, found := strings.Cut(rest, "/")
		if !strings.HasPrefix(path, "~") {
			path = "/" + path
		}
		a, ok = sshAddress(host, path), found
	}
	// ssh would take either for an option.
	dashed := strings.HasPrefix(a.Host, "-") || strings.HasPrefix(a.Path, "-")
	return a, login, ok && a.Host != "" && !dashed && !strings.ContainsFunc(a.Host+a.Path, unicode.IsControl)
}

// parseShortSSH reads host:path, where brackets enclose a host that has colons.
func parseShortSSH(text string) (Address, bool) {
	from := 0
	if open := strings.IndexByte(text, '['); open == 0 || (open > 0 && text[open-1] == '@') {
		from = max(0, strings.IndexByte(text, ']'))
	}
	colon := strings.IndexByte(text[from:], ':')
	if colon < 0 {
		return Address{}, false
	}
	host, path := text[:from+colon], text[from+colon+1:]
	if strings.HasPrefix(path, "/~") {
		path = path[1:]
	}
	return sshAddress(host, path), !strings.Contains(host, "/") && path != "" && path[0] != ':'
}

func sshAddress(host, path string) Address {
	a := Address{Scheme: SSH, Path: path}
	a.Host, a.Port = cutPort(host)
	if before, rest, bracketed := strings.Cut(a.Host, "["); bracketed {
		a.Host = before + strings.TrimSuffix(rest, "]")
		if a.Port == "" {
			a.Host, a.Port = cutPort(a.Host)
		}
	}
	return a
}

// cutPort leaves the colons of an IPv6 address alone.
func cutPort(text string) (host, port string) {
	from := strings.IndexByte(text, ']') + 1
	rest, port, found := strings.Cut(text[from:], ":")
	if !found || strings.Trim(port, "0123456789") != "" {
		return text, ""
	}
	return text[:from] + rest, port
}

// Same reports whether two addresses are of one repository.
func (a Address) Same(other Address) bool {
	a.Path, other.Path = strings.TrimRight(a.Path, "/"), strings.TrimRight(other.Path, "/")
	return a == other
}

// String gives a URL that git reads as this address.
func (a Address) String() string {
	if a.Scheme != SSH {
		return a.Scheme + "://" + a.Host + a.Path
	}
	host := a.Host
	if strings.Contains(host, ":") {
		at := strings.LastIndexByte(host, '@') + 1
		host = host[:at] + "[" + host[at:] + "]"
	}
	switch {
	case a.Port == "":
		return host + ":" + a.Path
	case strings.HasPrefix(a.Path, "/"):
		return "ssh://" + host + ":" + a.Port + a.Path
	case strings.HasPrefix(a.Path, "~"):
		return "ssh://" + host + ":" + a.Port + "/" + a.Path
	}
	return "[" + host + ":" + a.Port + "]:" + a.Path
}

// The services of a git server.
const (
	UploadPack    = "git-upload-pack"
	UploadArchive = "git-upload-archive"
	ReceivePack   = "git-receive-pack"
)

// SSHArgs are the arguments with which git would run ssh.
func (a Address) SSHArgs(service string) []string {
	args := []string{a.Host, service + " " + gitconfig.SingleQuote(a.Path)}
	if a.Port != "" {
		return append([]string{"-p", a.Port}, args...)
	}
	return args
}

// ParseSSHArgs is the reverse of SSHArgs. It passes over any options in front.
func ParseSSHArgs(args []string) (a Address, service string, ok bool) {
	n := len(args)
	if n < 2 {
		return a, "", false
	}
	service, quoted, _ := strings.Cut(args[n-1], " ")
	a = Address{Scheme: SSH, Host: args[n-2], Path: strings.NewReplacer(`'\''`, "'", `'\!'`, "!", "'", "").Replace(quoted)}
	if n >= 4 && args[n-4] == "-p" {
		a.Port = args[n-3]
	}
	return a, service, service == UploadPack || service == UploadArchive || service == ReceivePack
}
