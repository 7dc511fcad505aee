package layers

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/quarters/cmd/e2e"
)

var guardedModes = []string{"confined", "overlay", "links", "confined-landlock", "links-landlock"}

func TestASecondPathToTheHomeOpensNothing(t *testing.T) {
	t.Parallel()
	for _, m := range e2e.LaunchModes {
		if !strings.Contains(strings.Join(guardedModes, " "), m.Name) {
			continue
		}
		t.Run(m.Name, func(t *testing.T) {
			t.Parallel()
			w := e2e.NewGuestWorld(t)
			w.OK(append([]string{"create", "s"}, m.Create...)...)
			w.Env = append(w.Env, "RUN="+strings.Join(m.Argv(), " "))
			w.Sh(`mkdir -p ../above ../twin ../keys ../papers ~/.ssh ~/docs ~/app; touch ../key; echo KEY > ~/.ssh/id; echo text > ~/docs/file
				echo 'export API_TOKEN=KEY-0123456789' > ~/.profile`)
			for at, of := range map[string]string{"above": "/..", "twin": "", "keys": "/.ssh", "papers": "/docs", "key": "/.ssh/id"} {
				w.Mount("", w.Home+of, w.Dir+"/../"+at, unix.MS_BIND, "")
			}
			before := realTree(w)
			e2e.WantText(t, w.Sh(`$RUN sh -c 'cd ..; grep -rls KEY home twin above/home keys key
				for file in twin/docs/file above/home/docs/file papers/file twin/new; do echo more >> $file; done 2>&-; touch work/here'; ls`), "here")
			e2e.SameTree(t, "the real home", before, realTree(w))
			if m.Name == "overlay" {
				e2e.WantText(t, w.In("s", "cat ~/docs/file"), "text\nmore\nmore\nmore")
			}
			w.Sh(`cd ../twin/app; $RUN touch built; test -e ~/app/built; cd ..; $RUN sh -c 'echo > app/stray; true'; test ! -e ~/app/stray`)
			e2e.WantText(t, w.Sh(`${RUN%--} --share ../keys true || echo $?`), "2")
		})
	}
}

func TestModesAndTimesOfRealFilesStay(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		const look = `stat -c '%a %Y' ~/docs ~/docs/file ~/.ssh ~/.ssh/id ~/.profile`
		before := w.Sh(`mkdir ~/docs ~/.ssh; touch -d 2001-01-01 ~/docs/file ~/.ssh/id ~/.profile ~/docs ~/.ssh; ` + look)
		w.Sh(`$RUN sh -c 'for home in ~ $0; do for file in docs docs/file .ssh .ssh/id .profile; do
			chmod 777 $home/$file; touch $home/$file; done; done 2>&-; true' $HOME`)
		e2e.WantText(t, w.Sh(look), strings.TrimSpace(before))
	}, "confined", "overlay", "links")
}

func TestASandboxWorksInside(t *testing.T) {
	e2e.Need(t, "bwrap")
	e2e.InModes(t, func(t *testing.T, w *e2e.World, m e2e.LaunchMode) {
		const nested = ` bwrap --unshare-all --ro-bind / / --dev /dev --proc /proc --bind . "$PWD" sh -c 'echo ran > out'; cat out; rm out`
		e2e.WantText(t, w.Sh(`$RUN`+nested), "ran")
		if m.Name == "overlay" {
			e2e.WantText(t, w.Sh(`quarters try`+nested), "ran")
		}
	}, "confined", "overlay", "links")
}

func TestATrialChangesNothingButTemporaryFiles(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, m e2e.LaunchMode) {
		w.WithOutside()
		w.Env = append(w.Env, "TRY="+strings.Replace(strings.Join(m.Argv(), " "), " exec s ", " try ", 1))
		w.Sh(`mkdir -p ~/Documents ~/code/.git $OUT/tmp; echo text | tee ~/Documents/thesis ~/code/main.c $OUT/file`)
		before := realTree(w)
		e2e.WantMentions(t, w.Sh(`cd ~/Documents; $TRY rm thesis 2>&1`), "- ~/Documents/thesis")
		e2e.WantMentions(t, w.Sh(`cd ~/code; $TRY sh -c 'echo more >> main.c' 2>&1`), "~/code")
		e2e.SameTree(t, "the real home", before, realTree(w))

		e2e.WantText(t, w.Sh(`$TRY `+e2e.Attempts+`"rm $OUT/file" "echo >$OUT/file" "mkdir $OUT/new" 'touch here' mktemp 'touch $XDG_RUNTIME_DIR/x' \
			'rm $(mktemp -p /dev/shm)' 'echo >/dev/null' 'script -qec true /dev/null' | wc -l; ls $OUT`), "6\nfile\ntmp")
		w.Sh(`TMPDIR=$OUT/tmp $TRY touch $OUT/tmp/made; test -e $OUT/tmp/made`)
		e2e.WantMentions(t, w.Sh(`cd $OUT; ! $TRY rm file 2>&1; test -e file`), "is read-only", "--share .")
		e2e.WantText(t, w.Sh(`cd $OUT; ${TRY%--} --share . rm file 2>&1 | grep -c read-only || :; $RUN touch by-exec; ls`), "0\nby-exec\ntmp")
	}, "overlay", "links", "links-landlock")
}

func TestAFileLimitNeverCutsWhatIsShown(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		size := strings.TrimSpace(w.Sh(`seq 9000 >~/.bash_aliases; $RUN true; wc -c <~/.bash_aliases`))
		got := strings.TrimSpace(w.Sh(`ulimit -f 16; $RUN sh -c 'wc -c <~/.bash_aliases' || echo exit $?`))
		if got != size && got != "exit 8" {
			t.Errorf("a file of %s bytes gave: %s", size, got)
		}
	}, "overlay", "links")
}

func TestTheSupervisorKeepsItsLimitOnOpenFiles(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		e2e.WantText(t, w.Sh(`ulimit -Sn 100; ulimit -Hn 1000; $RUN sh -c 'ulimit -Sn; awk "/open files/ { print (\$4 > 900) }" /proc/$PPID/limits'`), "100\n1")
	}, "overlay")
}

func TestNoLimitUncoversACredential(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, m e2e.LaunchMode) {
		w.Sh(`cd; mkdir -p .ssh/zz dotfiles/keys .config ../big; echo KEY | tee dotfiles/late dotfiles/keys/id; head -c 2000000 /dev/zero > ../big/blob
			for i in $(seq 600); do : > .ssh/host$i; : > dotfiles/keys/$i; done
			ln -s ../../dotfiles/late .ssh/zz/id; ln -s ../dotfiles/keys .ssh/keys; ln -s ../../big .config/app; echo plain > dotfiles/plain`)
		if !m.ByLandlock() {
			w.Sh(`cd; mkdir -p .cargo; cd .cargo; seq 2500 | xargs touch; echo KEY > credentials.toml`)
		}
		e2e.WantText(t, w.Sh(`$RUN sh -c 'grep -Rls KEY ~/ $0; cat ~/dotfiles/plain; echo > ~/.config/app/new; true' $HOME; ls ../big`), "plain\nblob")
	}, "overlay", "links", "links-landlock")
}

func TestShowTakesGlobsAndFollowsLinks(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		w.Sh(`cd; mkdir -p .ssh dotfiles/aws; ln -s dotfiles/aws .aws; echo KEY | tee .ssh/id .aws/credentials .netrc
			echo ssh > .ssh/config; echo aws > .aws/config`)
		for _, pattern := range []string{"~/.{s,a}*/config", "**/config"} {
			w.Write(".quarters/spaces/s/settings.toml", fmt.Sprintf("show = [%q, %q]", pattern, "~/.q*/spaces"))
			want := "ssh\naws"
			if pattern[0] == '*' {
				want = "ssh" // ** follows no link
			}
			e2e.WantMentions(t, w.Sh(`$RUN sh -c 'cat ~/.ssh/config ~/.aws/config; true'`), want)
			e2e.WantText(t, w.Sh(`$RUN sh -c 'grep -Rls KEY ~/ $0; cat $0/.quarters/spaces/s/settings.toml; true' $HOME`), "")
		}
	}, "overlay", "links", "links-landlock")
}
