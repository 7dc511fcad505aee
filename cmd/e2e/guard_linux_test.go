package e2e

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

var guardedModes = []string{"confined", "overlay", "links", "confined-landlock", "links-landlock"}

func TestASecondPathToTheHomeOpensNothing(t *testing.T) {
	t.Parallel()
	for _, m := range launchModes {
		if !strings.Contains(strings.Join(guardedModes, " "), m.name) {
			continue
		}
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			w := newGuestWorld(t)
			w.ok(append([]string{"create", "s"}, m.create...)...)
			w.env = append(w.env, "RUN="+strings.Join(m.argv(), " "))
			w.sh(`mkdir -p ../above ../twin ../keys ../papers ~/.ssh ~/docs ~/app; touch ../key; echo KEY > ~/.ssh/id; echo text > ~/docs/file
				echo 'export API_TOKEN=KEY-0123456789' > ~/.profile`)
			for at, of := range map[string]string{"above": "/..", "twin": "", "keys": "/.ssh", "papers": "/docs", "key": "/.ssh/id"} {
				w.mount("", w.home+of, w.dir+"/../"+at, unix.MS_BIND, "")
			}
			before := w.realTree()
			wantText(t, w.sh(`$RUN sh -c 'cd ..; grep -rls KEY home twin above/home keys key
				for file in twin/docs/file above/home/docs/file papers/file twin/new; do echo more >> $file; done 2>&-; touch work/here'; ls`), "here")
			sameTree(t, "the real home", before, w.realTree())
			if m.name == "overlay" {
				wantText(t, w.in("s", "cat ~/docs/file"), "text\nmore\nmore\nmore")
			}
			w.sh(`cd ../twin/app; $RUN touch built; test -e ~/app/built; cd ..; $RUN sh -c 'echo > app/stray; true'; test ! -e ~/app/stray`)
			wantText(t, w.sh(`${RUN%--} --share ../keys true || echo $?`), "2")
		})
	}
}

func TestModesAndTimesOfRealFilesStay(t *testing.T) {
	inModes(t, func(t *testing.T, w *world, _ launchMode) {
		const look = `stat -c '%a %Y' ~/docs ~/docs/file ~/.ssh ~/.ssh/id ~/.profile`
		before := w.sh(`mkdir ~/docs ~/.ssh; touch -d 2001-01-01 ~/docs/file ~/.ssh/id ~/.profile ~/docs ~/.ssh; ` + look)
		w.sh(`$RUN sh -c 'for home in ~ $0; do for file in docs docs/file .ssh .ssh/id .profile; do
			chmod 777 $home/$file; touch $home/$file; done; done 2>&-; true' $HOME`)
		wantText(t, w.sh(look), strings.TrimSpace(before))
	}, "confined", "overlay", "links")
}

func TestASandboxWorksInside(t *testing.T) {
	need(t, "bwrap")
	inModes(t, func(t *testing.T, w *world, m launchMode) {
		const nested = ` bwrap --unshare-all --ro-bind / / --dev /dev --proc /proc --bind . "$PWD" sh -c 'echo ran > out'; cat out; rm out`
		wantText(t, w.sh(`$RUN`+nested), "ran")
		if m.name == "overlay" {
			wantText(t, w.sh(`quarters try`+nested), "ran")
		}
	}, "confined", "overlay", "links")
}

func TestATrialChangesNothingButTemporaryFiles(t *testing.T) {
	inModes(t, func(t *testing.T, w *world, m launchMode) {
		w.withOutside()
		w.env = append(w.env, "TRY="+strings.Replace(strings.Join(m.argv(), " "), " exec s ", " try ", 1))
		w.sh(`mkdir -p ~/Documents ~/code/.git $OUT/tmp; echo text | tee ~/Documents/thesis ~/code/main.c $OUT/file`)
		before := w.realTree()
		wantMentions(t, w.sh(`cd ~/Documents; $TRY rm thesis 2>&1`), "- ~/Documents/thesis")
		wantMentions(t, w.sh(`cd ~/code; $TRY sh -c 'echo more >> main.c' 2>&1`), "~/code")
		sameTree(t, "the real home", before, w.realTree())

		wantText(t, w.sh(`$TRY `+attempts+`"rm $OUT/file" "echo >$OUT/file" "mkdir $OUT/new" 'touch here' mktemp 'touch $XDG_RUNTIME_DIR/x' \
			'rm $(mktemp -p /dev/shm)' 'echo >/dev/null' 'script -qec true /dev/null' | wc -l; ls $OUT`), "6\nfile\ntmp")
		w.sh(`TMPDIR=$OUT/tmp $TRY touch $OUT/tmp/made; test -e $OUT/tmp/made`)
		wantMentions(t, w.sh(`cd $OUT; ! $TRY rm file 2>&1; test -e file`), "is read-only", "--share .")
		wantText(t, w.sh(`cd $OUT; ${TRY%--} --share . rm file 2>&1 | grep -c read-only || :; $RUN touch by-exec; ls`), "0\nby-exec\ntmp")
	}, "overlay", "links", "links-landlock")
}

func TestAFileLimitNeverCutsWhatIsShown(t *testing.T) {
	inModes(t, func(t *testing.T, w *world, _ launchMode) {
		size := strings.TrimSpace(w.sh(`seq 9000 >~/.bash_aliases; $RUN true; wc -c <~/.bash_aliases`))
		got := strings.TrimSpace(w.sh(`ulimit -f 16; $RUN sh -c 'wc -c <~/.bash_aliases' || echo exit $?`))
		if got != size && got != "exit 8" {
			t.Errorf("a file of %s bytes gave: %s", size, got)
		}
	}, "overlay", "links")
}

func TestTheSupervisorKeepsItsLimitOnOpenFiles(t *testing.T) {
	inModes(t, func(t *testing.T, w *world, _ launchMode) {
		wantText(t, w.sh(`ulimit -Sn 100; ulimit -Hn 1000; $RUN sh -c 'ulimit -Sn; awk "/open files/ { print (\$4 > 900) }" /proc/$PPID/limits'`), "100\n1")
	}, "overlay")
}

func TestNoLimitUncoversACredential(t *testing.T) {
	inModes(t, func(t *testing.T, w *world, m launchMode) {
		w.sh(`cd; mkdir -p .ssh/zz dotfiles/keys .config ../big; echo KEY | tee dotfiles/late dotfiles/keys/id; head -c 2000000 /dev/zero > ../big/blob
			for i in $(seq 600); do : > .ssh/host$i; : > dotfiles/keys/$i; done
			ln -s ../../dotfiles/late .ssh/zz/id; ln -s ../dotfiles/keys .ssh/keys; ln -s ../../big .config/app; echo plain > dotfiles/plain`)
		if !m.byLandlock() {
			w.sh(`cd; mkdir -p .cargo; cd .cargo; seq 2500 | xargs touch; echo KEY > credentials.toml`)
		}
		wantText(t, w.sh(`$RUN sh -c 'grep -Rls KEY ~/ $0; cat ~/dotfiles/plain; echo > ~/.config/app/new; true' $HOME; ls ../big`), "plain\nblob")
	}, "overlay", "links", "links-landlock")
}

func TestShowTakesGlobsAndFollowsLinks(t *testing.T) {
	inModes(t, func(t *testing.T, w *world, _ launchMode) {
		w.sh(`cd; mkdir -p .ssh dotfiles/aws; ln -s dotfiles/aws .aws; echo KEY | tee .ssh/id .aws/credentials .netrc
			echo ssh > .ssh/config; echo aws > .aws/config`)
		for _, pattern := range []string{"~/.{s,a}*/config", "**/config"} {
			w.write(".quarters/spaces/s/settings.toml", fmt.Sprintf("show = [%q, %q]", pattern, "~/.q*/spaces"))
			want := "ssh\naws"
			if pattern[0] == '*' {
				want = "ssh" // ** follows no link
			}
			wantMentions(t, w.sh(`$RUN sh -c 'cat ~/.ssh/config ~/.aws/config; true'`), want)
			wantText(t, w.sh(`$RUN sh -c 'grep -Rls KEY ~/ $0; cat $0/.quarters/spaces/s/settings.toml; true' $HOME`), "")
		}
	}, "overlay", "links", "links-landlock")
}
