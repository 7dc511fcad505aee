package netns

import (
	"errors"
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/sandbox/forkexec"
)

// Namespace is a network namespace, and the user namespace that owns it. Its methods may be used from any goroutine.
type Namespace struct {
	user, network *os.File
	families      []int // IPv4, and IPv6 if the kernel has it
	names         map[int]*source
	resets        map[int]*source

	diagnosing  sync.Mutex
	diagnostics int // a netlink socket

	mu        sync.Mutex
	closed    bool
	spare     map[int][]int // unused TCP sockets, by family
	listeners map[*Listener]bool
}

// New makes a namespace. It lasts until Close, and for as long as a process is in it.
func New() (*Namespace, error) {
	n := &Namespace{
		families: families(), names: map[int]*source{}, resets: map[int]*source{},
		spare: map[int][]int{}, listeners: map[*Listener]bool{},
	}
	o := order{Script: &forkexec.Script{}}
	defer o.Close()
	o.NewUserNamespace(unix.CLONE_NEWNET)
	var routing int
	o.namespace("user", func(fd int) { n.user = os.NewFile(uintptr(fd), "user namespace") })
	o.namespace("net", func(fd int) { n.network = os.NewFile(uintptr(fd), "network namespace") })
	o.socket(unix.AF_NETLINK, unix.SOCK_RAW, unix.NETLINK_ROUTE, func(fd int) { routing = fd })
	o.socket(unix.AF_NETLINK, unix.SOCK_RAW, unix.NETLINK_SOCK_DIAG, func(fd int) { n.diagnostics = fd })
	for _, family := range n.families {
		o.socket(family, unix.SOCK_DGRAM|unix.SOCK_NONBLOCK, 0, func(fd int) { n.names[family] = newSource(fd) })
		o.socket(family, unix.SOCK_RAW|unix.SOCK_NONBLOCK, unix.IPPROTO_TCP, func(fd int) { n.resets[family] = newSource(fd) })
		n.orderSpares(&o, family, firstSpares)
	}
	if err := o.fill(); err != nil {
		return nil, err
	}
	defer unix.Close(routing)
	if err := configure(routing, n.families); err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

func families() []int {
	fd, err := unix.Socket(unix.AF_INET6, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return []int{unix.AF_INET}
	}
	unix.Close(fd)
	return []int{unix.AF_INET, unix.AF_INET6}
}

// Files returns the two namespaces, for setns(2). They stay the Namespace's to close.
func (n *Namespace) Files() (user, network *os.File) { return n.user, n.network }

// Close closes all the sockets that the owner has inside, but for connections.
func (n *Namespace) Close() {
	n.mu.Lock()
	n.closed = true
	for _, spare := range n.spare {
		for _, fd := range spare {
			unix.Close(fd)
		}
	}
	n.mu.Unlock()
	for _, each := range n.sources() {
		each.close()
	}
	n.diagnosing.Lock()
	defer n.diagnosing.Unlock()
	_ = errors.Join(unix.Close(n.diagnostics), n.user.Close(), n.network.Close()) // nothing was written to them
	n.diagnostics = -1
}

// Each batch of sockets costs a fork, since a process with threads cannot enter the namespace itself.
const firstSpares, laterSpares = 4, 32

// stream returns a new TCP socket inside.
func (n *Namespace) stream(family int) (int, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.closed {
		return -1, os.ErrClosed
	}
	if len(n.spare[family]) == 0 {
		o := order{Script: &forkexec.Script{}}
		defer o.Close()
		o.Add("enter the network", unix.SYS_SETNS, n.user.Fd(), unix.CLONE_NEWUSER)
		o.Add("enter the network", unix.SYS_SETNS, n.network.Fd(), unix.CLONE_NEWNET)
		n.orderSpares(&o, family, laterSpares)
		if err := o.fill(); err != nil {
			return -1, err
		}
	}
	fd := n.spare[family][0]
	n.spare[family] = n.spare[family][1:]
	return fd, nil
}

func (n *Namespace) orderSpares(o *order, family, count int) {
	for range count {
		o.socket(family, unix.SOCK_STREAM|unix.SOCK_NONBLOCK, 0, func(fd int) { n.spare[family] = append(n.spare[family], fd) })
	}
}

// order lists the descriptors that a child is to open inside, each with the function that takes it.
type order struct {
	*forkexec.Script
	fds    []uintptr
	takers []func(fd int)
}

func (o *order) namespace(kind string, take func(fd int)) {
	fd := o.Open("open the namespace", unix.SYS_OPENAT, forkexec.Here, o.Text("/proc/self/ns/"+kind), unix.O_RDONLY|unix.O_CLOEXEC)
	o.fds, o.takers = append(o.fds, fd), append(o.takers, take)
}

func (o *order) socket(family, kind, protocol int, take func(fd int)) {
	fd := o.Open("make a socket in a network namespace", unix.SYS_SOCKET, uintptr(family), uintptr(kind), uintptr(protocol))
	o.fds, o.takers = append(o.fds, fd), append(o.takers, take)
}

func (o *order) fill() error {
	fds, err := o.FetchAll("hand the sockets out", o.fds)
	for i, fd := range fds {
		o.takers[i](fd)
	}
	return err
}
