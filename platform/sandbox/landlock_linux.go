package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox/forkexec"
)

const guardName = "Landlock"

const (
	readRights = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR
	// Without REFER in the one ruleset, every rename between directories would be refused.
	writeRights = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE | unix.LANDLOCK_ACCESS_FS_REFER |
		unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_MAKE_CHAR |
		unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SOCK |
		unix.LANDLOCK_ACCESS_FS_MAKE_FIFO | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK | unix.LANDLOCK_ACCESS_FS_MAKE_SYM
	connectRights   = unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX
	fileWriteRights = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	fileRights      = unix.LANDLOCK_ACCESS_FS_READ_FILE | fileWriteRights | connectRights
)

// The versions of Landlock that first guard each thing.
const (
	guardsTruncation      = 3
	guardsAbstractSockets = 6
	guardsSockets         = 9
)

// needLandlock says why Landlock cannot do what came with that version, if it cannot.
func needLandlock(least uintptr, what string) error {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	switch {
	case errno != 0:
		return &SetupError{Facility: Guard, Step: "this kernel offers no Landlock", Err: errno}
	case version < least:
		return &SetupError{Facility: Guard, Step: fmt.Sprintf("Landlock version %d cannot refuse %s", version, what), Err: errors.ErrUnsupported}
	}
	return nil
}

// CheckGuard says why policies cannot be enforced here without mounts, if they cannot.
func CheckGuard() error { return needLandlock(guardsTruncation, "truncation") }

// CheckSockets says why sockets cannot be taken away here, if they cannot.
func CheckSockets() error {
	if CheckNamespaces() == nil {
		return nil
	}
	return needLandlock(guardsSockets, "a connection to a socket")
}

// CheckAbstractSockets is CheckSockets for those with no path.
func CheckAbstractSockets() error { return needLandlock(guardsAbstractSockets, "an abstract socket") }

// landlock adds the calls that enforce the policy. Unless guardFiles is set, mounts have done all but take away
// abstract sockets. That is preferred: under any rule on files, even one on sockets alone, the program could make no sandbox of its own.
func (p Plan) landlock(s *forkexec.Script, mounts disk.Mounts, guardFiles bool) error {
	var attr unix.LandlockRulesetAttr
	if p.Policy.NoAbstractSockets && CheckAbstractSockets() == nil {
		attr.Scoped = unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET
	}
	if guardFiles {
		if err := CheckGuard(); err != nil {
			return err
		}
		attr.Handled_access_fs = readRights | writeRights
		if needLandlock(guardsSockets, "") == nil {
			attr.Handled_access_fs |= connectRights
		}
	} else if attr.Scoped == 0 {
		return nil
	}
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return &SetupError{Facility: Guard, Step: "make a Landlock ruleset", Err: errno}
	}
	ruleset := s.Own(int(fd))
	s.Topic = string(Guard)
	if guardFiles {
		for _, door := range p.Doors {
			if door.Granted {
				p.Policy.Write = append(slices.Clip(p.Policy.Write), door.Dir)
			}
		}
		if err := p.addRules(s, ruleset, p.Policy.grants(mounts, attr.Handled_access_fs), attr.Handled_access_fs); err != nil {
			return err
		}
	}
	s.Add("give up new privileges", unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1)
	s.Add("enforce Landlock", unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset)
	return nil
}

func (p Plan) addRules(s *forkexec.Script, ruleset uintptr, g grants, handled uint64) error {
	for path := range g.rights {
		if err := g.addRule(ruleset, path); err != nil {
			return &SetupError{Facility: Guard, Step: "allow " + path, Err: err}
		}
	}
	// Rules hang on inodes, and those of a new file system exist only once it is mounted.
	var mounted []string
	if p.View != nil {
		mounted = append(mounted, p.View.At)
	}
	if p.getsOwnMemory() && !slices.ContainsFunc(slices.Concat(p.Policy.NoAccess, p.Policy.NoWrite), inSharedMemory) {
		mounted = append(mounted, sharedMemory)
	}
	for _, path := range mounted {
		root := s.Open("allow "+path, unix.SYS_OPENAT, here, s.Text(path), unix.O_PATH|unix.O_CLOEXEC)
		rule := &unix.LandlockPathBeneathAttr{Allowed_access: handled, Parent_fd: int32(root)}
		s.Add("allow "+path, unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, forkexec.Pin(s, rule))
	}
	return nil
}

// open returns what a path leads to, and which of its rights that may have.
func (g grants) open(path string) (fd int, rights uint64, err error) {
	if !g.files[path] {
		fd, err = unix.Open(path, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err == nil {
			return fd, g.rights[path] &^ g.barred[inodeAt(fd, "")], nil
		}
		if !errors.Is(err, unix.ENOTDIR) {
			return 0, 0, err
		}
	}
	fd, err = unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	return fd, g.rights[path] & fileRights, err
}

func (g grants) addRule(ruleset uintptr, path string) error {
	fd, rights, err := g.open(path)
	// What is out of reach stays refused. The last two are an automount or a server that is down.
	if disk.Missing(err) || errors.Is(err, fs.ErrPermission) || errors.Is(err, unix.ENODEV) || errors.Is(err, unix.ESTALE) {
		return nil
	}
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	if rights == 0 {
		return nil
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(fd)}
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	// Pipes and sockets take no rule, and need none.
	if errno != 0 && errno != unix.EBADFD {
		return errno
	}
	return nil
}
