package e2e

// Scripts that fill a home, and that change it as a run, the user and an agent would.
const (
	LivedInHome = `cd; mkdir -p .config/app .config/old/deep .config/was-dir .config/again .config/shut .ssh .claude dotfiles
		{ echo 'export API_TOKEN=SECRET-0123456789'; seq 20; } >.zshrc; echo '{"host":1}' >.claude.json; echo '{}' >.claude/settings.json
		for f in .config/app/conf .config/old/a .config/old/deep/b .config/was-dir/a .config/was-file .config/again/a .config/shut/a \
			.ssh/id dotfiles/profile; do echo old >$f; done; ln -s dotfiles/profile .profile; chmod 555 .config/shut`
	EveryKindOfEdit = `cd; sed -i 's/^1$/one/; s/^20$/twenty/' .zshrc; sed -i s/old/new/ .profile; echo ls >.bash_history; cd .config
		rm -r old was-dir was-file again; echo new >was-dir; mkdir -p was-file again tree/sub; chmod 700 app
		for f in app/conf was-file/a again/b tree/sub/a shut/a; do echo new >$f; done; ln -s sub/a tree/link; chmod 555 tree/sub`
	UsersOwnEdits = `cd; echo mine >.config/mine; echo '[user]' >.gitconfig; rm .claude.json`
	AgentsEdits   = `cd; echo '{"host":1,"run":2}' >.claude.json; mkdir -p .codex; echo login >.codex/auth.json; echo '{"hooks":1}' >.claude/settings.json`
)

// A tree is moved only if its times have come to rest.
const (
	FillTree = `fill() { mkdir -p "$1/sub"; for i in $(seq 70); do echo $i >"$1/sub/f$i"; done; ln -s sub/f1 "$1/link"; }; cd; `
	AtRest   = "; sleep 0.05"
)

// PackWheels makes three Python packages that install with no network.
const PackWheels = `for name in one two three; do
	info=$name-1.0.dist-info; mkdir -p pack/$info; cd pack; echo "print('from $name'); main = int" >$name.py; : >$info/RECORD
	printf 'Metadata-Version: 2.1\nName: %s\nVersion: 1.0\n' $name >$info/METADATA
	printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' >$info/WHEEL
	printf '[console_scripts]\n%s = %s:main\n' $name $name >$info/entry_points.txt
	/usr/bin/python3 -m zipfile -c ../$name-1.0-py3-none-any.whl *; cd ..; rm -r pack; done`

// PythonInHome lays a Python out as uv does, with a link for the minor version.
const PythonInHome = `top=~/.local/share/uv/python; version=$(/usr/bin/python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])')
	mkdir -p $top/full/bin $top/full/lib/python$version; cp -L /usr/bin/python3 $top/full/bin/python3
	ln -s /usr/lib/python$version/* $top/full/lib/python$version/; ln -s $top/full $top/minor
	$top/minor/bin/python3 -m venv --without-pip --system-site-packages .venv`
