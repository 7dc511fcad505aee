# Quarters, for bash: stops a line that goes on after it has come into a directory of another space.
# bash tells of no cd, so the DEBUG trap looks before each command that was typed.

# Runs first in that trap, and keeps $? for whatever else is there.
_quarters_before() {
	local last=$?
	[[ ${FUNCNAME[1]-} != _quarters_watch ]] || _quarters_trapped=1
	[[ $PWD != "${_quarters_checked-$PWD}" ]] || return "$last"
	# Functions, sourced files, subshells, completions and key bindings are left alone.
	[[ ${#BASH_SOURCE[@]} -le 1 && $BASH_SUBSHELL = 0 && -z ${COMP_LINE+set}${READLINE_LINE+set} ]] || return "$last"
	if [ "$BASH_COMMAND" = '${_quarters_follow-}' ]; then
		unset _quarters_checked # the line has ended, and the prompt takes over
	elif _quarters_strayed; then
		_quarters_interrupt=$(trap -p INT)
		trap - INT
		_quarters_stop
	else
		_quarters_checked=$PWD
	fi
	return "$last"
}

# Runs last before each prompt, since tools such as bash-preexec replace the trap at any time.
# Only a traced function sees the trap. That also runs before each of its commands, so it has few.
_quarters_watch() {
	_quarters_has_trap || _quarters_trap "$(trap -p DEBUG)"
	_quarters_begin_line
}
declare -ft _quarters_watch

# Fails if the trap has to be set again. It keeps $? for _quarters_begin_line.
_quarters_has_trap() {
	_quarters_last=$?
	if [[ ${#FUNCNAME[@]} = 2 ]]; then
		[[ -n ${_quarters_trapped-} ]]
	elif [[ -z ${_quarters_ever_trapped-} ]]; then
		# A theme such as starship has moved the prompt's commands into its function, from which no trap can be seen.
		_quarters_trap "$_quarters_first_trap"
	fi
}

# Has the next line judged from here, and gives Ctrl-C back its trap if the last line was stopped.
_quarters_begin_line() {
	eval "${_quarters_interrupt-}"
	_quarters_interrupt= _quarters_trapped= _quarters_checked=$PWD
	_quarters_place
	return "$_quarters_last"
}

# Puts _quarters_before in front of the trap that its argument would set.
_quarters_trap() {
	_quarters_ever_trapped=1
	eval "set -- $1"
	trap '_quarters_before "$_" && : "$_"'$'\n'"${3:-: \"\$_\"}" DEBUG
}

# The first entry must stay first, as it marks the end of a line. Both go by way of a variable,
# since a space exports PROMPT_COMMAND, and a shell that inherits it has another part to play.
_quarters_place() {
	local first=$'${_quarters_follow-}\n' others=${PROMPT_COMMAND-}
	case $others in "$first"*) ;; *) PROMPT_COMMAND=$first${others//"$first"/} ;; esac
	case $others in *_quarters_watcher*) ;; *) PROMPT_COMMAND+=$'\n${_quarters_watcher-}' ;; esac
}

_quarters_watcher=_quarters_watch _quarters_first_trap=$(trap -p DEBUG)
_quarters_place
