package assets

// The directories that the search for secrets passes over, or reads less of.
var (
	// InstalledNames are directories of others' code, or of what is built from code, wherever they are.
	InstalledNames = []string{
		"node_modules", "bower_components", "site-packages", "dist-packages", "__pycache__", "Pods", ".tox", ".svn", ".jj", "locale",
		"locales", "_locales", "i18n", "l10n", "translations",
	}
	// InstalledPaths are where toolchains, editors' extensions and other programs are installed, relative to the home.
	InstalledPaths = []string{
		"go/pkg", ".rustup", ".nvm", ".pyenv", ".rbenv/versions", ".rvm", ".asdf", ".volta", ".sdkman/candidates", ".ghcup", ".opam",
		".stack/programs", ".cabal/packages", ".nuget/packages", ".dotnet/sdk", ".dotnet/shared", ".dotnet/packs", ".gradle/wrapper",
		".gradle/jdks", ".gradle/daemon", ".ivy2/cache", ".pub-cache/hosted", ".pub-cache/git", ".gem/ruby", ".bun/install",
		".yarn/berry/cache", ".pnpm-store", ".hex/packages", ".julia/packages", ".julia/artifacts", ".julia/registries",
		".conda/pkgs", "micromamba", ".mamba", ".conan2/p", ".vscode/extensions", ".vscode-server/extensions", ".vscode-server/bin",
		".vscode-server/cli", ".cursor/extensions", ".emacs.d/elpa", ".emacs.d/straight", ".config/emacs/elpa", ".vim/plugged",
		".vim/bundle", ".vim/pack", ".tmux/plugins", ".oh-my-zsh/plugins", ".oh-my-zsh/themes", ".oh-my-zsh/lib", ".local/lib",
		".local/share/mise", ".local/share/uv/python", ".local/share/pnpm", ".local/share/fnm", ".local/share/gem/ruby",
		".local/share/nvim", ".local/share/containers", ".local/share/docker", ".local/share/flatpak", ".local/share/Steam",
		".local/share/icons", ".local/share/fonts", ".local/share/mime", ".local/share/man", ".local/share/doc", ".steam", ".wine",
		".icons", ".themes", ".linuxbrew", ".nix-defexpr", "Android/Sdk", "Library/Developer", "Library/Android",
	}
	// PrefixNames are the directories that hold a toolchain, once its top is recognised.
	PrefixNames = []string{
		"bin", "sbin", "lib", "lib64", "libexec", "include", "share", "man", "doc", "src", "pkg", "pkgs", "api", "misc", "test",
		"ssl", "etc", "conf", "jmods", "legal", "conda-meta", "envs",
	}
	// FixtureNames hold made-up secrets, wherever they are.
	FixtureNames = []string{"testdata", "test-data", "test_data", "fixtures", "__fixtures__", "__tests__", "__snapshots__"}
	// SampleNames hold made-up secrets, or others' code, if they are in source code.
	SampleNames = []string{
		"test", "tests", "testing", "t", "spec", "specs", "e2e", "example", "examples", "sample", "samples", "demo", "doc", "docs",
		"vendor", "third_party", "third-party", "deps", "build", "dist", "target",
	}
)

// macOS asks the user before a program may read these, and downloads what iCloud keeps in them. The search enters none.
var (
	// PromptingPaths are relative to the home.
	PromptingPaths = []string{
		"Library/Mail", "Library/Messages", "Library/Containers", "Library/Group Containers", "Library/CloudStorage", "Library/Mobile Documents",
	}
	// PromptingOnMacOS are searched on other systems, which have them too.
	PromptingOnMacOS = []string{"Desktop", "Documents"}
)

// The files that the search reads, or tells a directory by.
var (
	// ManifestNames say that their directory is a package's source.
	ManifestNames = []string{
		"package.json", "go.mod", "Cargo.toml", "pyproject.toml", "setup.py", "Gemfile", "pom.xml", "composer.json",
		"CMakeLists.txt",
	}
	// PublishedNames are in every package, and are meant for all to read.
	PublishedNames = []string{
		"package.json", "tsconfig.json", "license", "copyright", "AUTHORS", ".gitignore", ".gitattributes", ".editorconfig",
		"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "lazy-lock.json",
	}
	// DataEndings end the names of files that hold settings or keys.
	DataEndings = []string{
		"json", "jsonc", "json5", "yaml", "yml", "toml", "ini", "cfg", "conf", "config", "cnf", "properties", "xml", "plist", "env",
		"tfvars", "tfstate", "hcl", "pem", "key", "p8", "p12", "pfx", "ppk", "jks", "keystore", "kdbx", "keytab", "macaroon", "ovpn",
		"sh", "bash", "zsh", "ksh", "fish", "csh", "mk",
	}
	// NoteEndings end the names of files that people paste secrets into.
	NoteEndings = []string{"txt", "md", "csv", "asc"}
	// ScriptEndings end the names of programs that may be a tool's settings.
	ScriptEndings = []string{"lua", "vim", "el", "nu", "py", "rb", "js", "ts"}
	// BackupEndings follow the ending that tells what a file is.
	BackupEndings = []string{"bak", "backup", "old", "orig", "save", "local"}
	// OtherEndings end the names of files that hold no settings: code, pictures, archives and logs.
	OtherEndings = []string{
		"go", "c", "h", "cc", "cpp", "hpp", "rs", "java", "kt", "scala", "cs", "swift", "m", "php", "pl", "pm", "tsx", "jsx", "mjs",
		"cjs", "vue", "css", "scss", "html", "htm", "svg", "map", "s", "rst", "tex", "t", "pod", "tcl", "tm", "def", "x", "pom",
		"xsd", "xsl", "dtd", "m4", "am", "cmake", "erl", "ex", "hs", "ml", "dart", "zig", "md5sums", "o", "a", "so", "dylib",
		"dll", "exe", "class", "jar", "pyc", "elc", "eln", "zwc", "wasm", "node", "pack", "idx", "lock", "sum", "sha256", "sig",
		"pub", "crt", "mo", "po", "png", "jpg", "jpeg", "gif", "webp", "ico", "icns", "bmp", "heic", "pdf", "ttf", "otf", "woff",
		"woff2", "mp3", "mp4", "mkv", "mov", "wav", "ogg", "flac", "zip", "gz", "tgz", "bz2", "xz", "zst", "tar", "7z", "deb", "rpm",
		"iso", "img", "log", "jsonl", "ldb", "sst", "pid", "zsh-theme",
	}
)

// PublicFrameworks are the shell frameworks that anyone can clone from GitHub, so that nothing on their master branch is a secret.
var PublicFrameworks = []string{
	"ohmyzsh/ohmyzsh", "robbyrussell/oh-my-zsh", "sorin-ionescu/prezto", "bash-it/bash-it", "ohmybash/oh-my-bash", "oh-my-fish/oh-my-fish",
}
