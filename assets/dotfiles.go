package assets

// UsualDotfiles are what the manager offers to keep in step in a new space, where the host has them.
var UsualDotfiles = []string{
	".bashrc", ".bash_profile", ".profile", ".zshenv", ".zprofile", ".zshrc", ".config/fish", ".inputrc", ".config/starship.toml",
	".gitconfig", ".config/git", ".tmux.conf", ".config/tmux", ".editorconfig",
	".vimrc", ".vim", ".config/nvim", ".emacs", ".config/helix", ".nanorc",
}

// ShellAndGitDotfiles are what a space that is made for a directory gets, where the host has them.
var ShellAndGitDotfiles = []string{
	".bashrc", ".bash_profile", ".bash_login", ".profile", ".zshenv", ".zprofile", ".zshrc", ".zlogin", ".config/zsh", ".config/fish",
	".inputrc", ".config/starship.toml", ".gitconfig", ".config/git/config", ".config/git/attributes",
}
