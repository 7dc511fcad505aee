package assets

// MovableCache is a cache that a variable or a link may have moved out of the home, where a layered run cannot write.
type MovableCache struct {
	Name  string // of the run's own, in MovedCaches
	Var   string
	Usual string // where it is without that variable; empty if it is then inside another of these
	// Usual lies in the directory that ParentVar names, or else in Parent, which is relative to the home.
	ParentVar, Parent string
}

// MovedCaches holds the run's own versions. It is relative to the home, and stays in the space.
const MovedCaches = ".quarters-caches"

// MovableCaches lists those that hold nothing but what their tools can fetch or build again.
var MovableCaches = []MovableCache{
	{Name: "xdg", Var: "XDG_CACHE_HOME", Usual: ".cache"},
	{Name: "go-build", Var: "GOCACHE"},
	{Name: "go-mod", Var: "GOMODCACHE", Usual: "pkg/mod", ParentVar: "GOPATH", Parent: "go"},
	{Name: "npm", Var: "npm_config_cache", Usual: ".npm"},
	{Name: "npm", Var: "NPM_CONFIG_CACHE"},
	{Name: "yarn", Var: "YARN_CACHE_FOLDER"},
	{Name: "bun", Var: "BUN_INSTALL_CACHE_DIR"},
	{Name: "deno", Var: "DENO_DIR"},
	{Name: "corepack", Var: "COREPACK_HOME"},
	{Name: "pip", Var: "PIP_CACHE_DIR"},
	{Name: "uv", Var: "UV_CACHE_DIR"},
	{Name: "poetry", Var: "POETRY_CACHE_DIR"},
	{Name: "cargo-target", Var: "CARGO_TARGET_DIR"},
}

// ToolHomeVars name directories that their tools must write to, and that hold settings too, so that an empty one would not do.
var ToolHomeVars = []string{"CARGO_HOME", "GRADLE_USER_HOME"}
