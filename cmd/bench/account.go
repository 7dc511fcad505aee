package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"example.com/quarters/platform/disk"
)

// bench is a throwaway account, in which every measured command runs.
type bench struct {
	root, home string
	env        []string
	userName   string
	user       *syscall.Credential // nil for the caller
	missed     int
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func (b *bench) setUp(bin string) {
	var err error
	b.root, err = os.MkdirTemp("/tmp", "qb")
	check(err)
	b.home = b.root + "/home"
	b.env = []string{"HOME=" + b.home, "PATH=" + b.root + "/bin:/usr/bin:/bin", "SHELL=/bin/sh", "LANG=C.UTF-8", "TERM=xterm-256color",
		"XDG_RUNTIME_DIR=" + b.root + "/run", "RESTIC_PASSWORD=bench", "EDITOR=true"}
	b.sh(`mkdir -m 700 ` + b.root + `/home ` + b.root + `/run ` + b.root + `/bin ` + b.root + `/work`)
	for _, program := range []string{"quarters", "floor", "supervisor", "traffic"} {
		check(disk.CopyFile(bin+"/"+program, b.root+"/bin/"+program))
		check(os.Chmod(b.root+"/bin/"+program, 0o755))
	}
	if os.Getuid() == 0 {
		b.userName = strings.ToLower(filepath.Base(b.root))
		check(exec.Command("useradd", "--no-create-home", "--home-dir", b.home, "--password", "*", b.userName).Run())
		b.sh("chown -R " + b.userName + ": " + b.root)
		b.user = &syscall.Credential{Uid: b.id("-u"), Gid: b.id("-g")}
	}
}

func (b *bench) id(which string) uint32 {
	id, err := strconv.ParseUint(strings.TrimSpace(b.sh("id "+which+" "+b.userName)), 10, 32)
	check(err)
	return uint32(id)
}

func (b *bench) tearDown() {
	if b.userName != "" {
		check(exec.Command("userdel", b.userName).Run())
	}
	if b.root != "" {
		check(disk.RemoveTree(b.root))
	}
}

// command runs a line of plain words, with no shell to add its own start-up.
func (b *bench) command(words ...string) *exec.Cmd {
	program := b.root + "/bin/" + words[0]
	if !disk.Exists(program) {
		program = words[0]
	}
	cmd := exec.Command(program, words[1:]...)
	cmd.Env = b.env
	if disk.Exists(b.root + "/work") {
		cmd.Dir = b.root + "/work"
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: b.user}
	return cmd
}

func (b *bench) sh(script string) string {
	output, err := b.command("sh", "-ec", script).CombinedOutput()
	if err != nil {
		log.Panicf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

// grow makes a tree of files, perDir to a directory, with about the mean size each. Half of each compresses.
func (b *bench) grow(dir string, files, perDir, meanSize int) {
	random := rand.NewChaCha8([32]byte{1})
	for i := range files {
		path := fmt.Sprintf("%s/d%d/e%d/f%d", dir, i/perDir/20, i/perDir, i)
		if i%perDir == 0 {
			check(os.MkdirAll(filepath.Dir(path), 0o755))
		}
		// Most files are small and a few are large, as in a real home.
		size := meanSize / 4
		if i%50 == 0 {
			size += meanSize * 3 / 4 * 50
		}
		data := make([]byte, size)
		_, _ = random.Read(data[:size/2])
		check(os.WriteFile(path, data, 0o644))
	}
	b.own(dir)
}

func (b *bench) own(path string) {
	if b.user != nil {
		check(exec.Command("chown", "-R", b.userName+":", path).Run())
	}
	check(disk.SyncFileSystem(path))
}

// liveIn gives the home start-up files with secrets, and keys to hide.
func (b *bench) liveIn() {
	b.sh(`cd; mkdir -p .ssh .config .local/bin; echo key >.ssh/id_ed25519
		for i in $(seq 100); do echo "alias a$i='git log --oneline'"; done >.bashrc
		echo 'export API_TOKEN=0123456789abcdef' >>.bashrc; cp .bashrc .zshrc
		printf '[user]\n\tname = Someone\n' >.gitconfig`)
}

// commit makes the working directory a git project of all that is in it.
func (b *bench) commit() {
	b.sh(`echo text >README; git init -q; git add .; git -c user.name=Someone -c user.email=someone@example.com -c gc.auto=0 commit -qm all; git gc -q`)
}

// spaces adds clean spaces until the store has that many. They are copies of one, to save the syncs.
func (b *bench) spaces(count int) {
	dir := b.home + "/.quarters/spaces/"
	if !disk.Exists(dir + "s0") {
		b.sh("quarters create s0")
	}
	manifest, err := os.ReadFile(dir + "s0/.quarters.json")
	check(err)
	for i := 1; i < count; i++ {
		name := "s" + strconv.Itoa(i)
		check(os.MkdirAll(dir+name+"/home", 0o700))
		check(os.WriteFile(dir+name+"/.active", nil, 0o600))
		check(os.WriteFile(dir+name+"/.quarters.json", []byte(strings.Replace(string(manifest), `"s0"`, `"`+name+`"`, 1)), 0o600))
	}
	b.own(dir)
}
