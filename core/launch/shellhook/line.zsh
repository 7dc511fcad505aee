# Quarters, for zsh: stops a line that goes on after it has come into a directory of another space.
# zsh runs nothing between the commands of a && b, so the line itself must tell whether more follows the cd.

_quarters_note_line() { _quarters_line=$3; }

_quarters_moved() {
	emulate -L zsh
	# Sourced files, subshells and key bindings are left alone.
	[[ -n ${_quarters_line-} && $ZSH_SUBSHELL = 0 && $ZSH_EVAL_CONTEXT != *file* ]] || return 0
	# The command that changed the directory: the outermost function, if there is one but this.
	local -a movers=(cd chdir pushd popd builtin)
	(( $#funcstack == 1 )) || movers=($funcstack[-1])
	if _quarters_goes_on $movers && _quarters_strayed; then
		_quarters_stop
	fi
}

# Succeeds unless the line has one command, or its last is the only one of those names.
_quarters_goes_on() {
	local word starts=1
	local -a names
	for word in ${(z)_quarters_line}; do
		case $word in
		';' | '&&' | '||' | '&' | '&|' | '&!') starts=1 ;;
		*) (( ! starts )) || names+=($word); starts=0 ;;
		esac
	done
	local -a earlier=(${names[1,-2]})
	(( $#earlier )) || return 1
	(( ! $argv[(Ie)$names[-1]] || ${#earlier:*argv} ))
}

# Before the theme, which is to show the new directory.
(( ${precmd_functions[(I)$_quarters_follow]-0} )) || precmd_functions=($_quarters_follow ${precmd_functions[@]-})
(( ${preexec_functions[(I)_quarters_note_line]-0} )) || preexec_functions+=(_quarters_note_line)
(( ${chpwd_functions[(I)_quarters_moved]-0} )) || chpwd_functions+=(_quarters_moved)
