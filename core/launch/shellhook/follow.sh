# Quarters, for bash and zsh: the working directory picks the space. Running this again does no harm.

# Sets _quarters_owner to the space of the working directory. It starts no process.
_quarters_locate() {
	if [ -n "${ZSH_VERSION-}" ]; then
		_quarters_physical=${PWD:A}
	elif [ "$PWD" != "${_quarters_logical-}" ]; then
		local OLDPWD
		_quarters_logical=$PWD
		builtin cd -P . 2>/dev/null
		_quarters_physical=$PWD
		builtin cd -L -- "$_quarters_logical" 2>/dev/null
	fi
	_quarters_look_up "$1" "$_quarters_physical"
}

# Sets _quarters_owner to the space that a list gives a path, as it is spelled.
_quarters_look_up() {
	local list dir
	_quarters_owner=
	case $2/ in "$_quarters_store"/spaces/*)
		dir=${2#"$_quarters_store"/spaces/}/
		case ${dir#*/} in home/*) _quarters_owner=${dir%%/*} ;; esac
		return 0
		;;
	esac
	[ -r "$1" ] || return 0
	# A shell is slow at loops, and a path has fewer parents than the list may have lines.
	IFS= read -r -d '' list <"$1" || :
	dir=$2/
	while [ -n "$dir" ]; do
		case $list in *$'\t'"$dir"$'\n'*)
			list=${list%%$'\t'"$dir"$'\n'*}
			_quarters_owner=${list##*$'\n'}
			return 0
			;;
		esac
		dir=${dir%/}
		dir=${dir%"${dir##*/}"}
	done
}

# Runs the shell of the directory's space, once for each arrival there, so that exit comes back to this one.
_quarters_enter() {
	local last=$? dir note=$_quarters_store/trash/next-$$
	[ -z "${ZSH_VERSION-}" ] || emulate -L zsh
	_quarters_line=
	while _quarters_locate "$_quarters_store/bindings/list" && [ "$_quarters_owner" != "${_quarters_arrived-}" ]; do
		_quarters_arrived=$_quarters_owner
		case $_quarters_owner in "" | "${QUARTERS_SPACE-}") break ;; esac
		if [ -z "${ZSH_VERSION-}" ]; then
			QUARTERS_HOOK_OLDPWD=${OLDPWD-} "$_quarters_program" hook bash --root "$_quarters_store" --enter "$note" --shell "$BASH"
		elif [ -t 0 ] || [ -z "$TTY" ]; then
			QUARTERS_HOOK_OLDPWD=$OLDPWD "$_quarters_program" hook zsh --root "$_quarters_store" --enter "$note"
		else # a theme has redirected everything until the first prompt
			"$_quarters_program" hook zsh --root "$_quarters_store" --enter "$note" <"$TTY" >"$TTY" 2>"$TTY"
		fi
		[ -f "$note" ] || break
		IFS= read -r -d '' dir <"$note"
		command rm -f -- "$note"
		builtin cd -- "$dir" || break
	done
	return "$last"
}

# Succeeds while a shell that _quarters_enter started is in its space's directories.
_quarters_stays() {
	_quarters_locate "$QUARTERS_SPACE_RUNTIME/bindings/list"
	if [ "${QUARTERS_SPACE_VIEW-}" = home-view ] && [ -z "$_quarters_owner" ]; then
		case $PWD/ in "$HOME"/*) return 0 ;; esac
	fi
	[ "$_quarters_owner" = "$QUARTERS_SPACE" ]
}

# Ends a shell that _quarters_enter started, once it is outside its space's directories.
_quarters_leave() {
	local last=$? stopped
	[ -z "${ZSH_VERSION-}" ] || emulate -L zsh
	_quarters_line=
	if _quarters_stays; then
		[ -z "$_quarters_owner" ] || [ "$PWD" = "$_quarters_physical" ] || _quarters_resolve
		return "$last"
	fi
	if [ -n "${ZSH_VERSION-}" ]; then
		case ${jobstates[*]} in *suspended*) stopped=1 ;; esac
	else
		stopped=$(builtin jobs -s)
	fi
	# The kernel would end a stopped job with its shell.
	if [ -n "${stopped-}" ]; then
		echo "quarters: this shell stays in $QUARTERS_SPACE until its stopped jobs end, or go on with bg" >&2
		return "$last"
	fi
	printf %s "$PWD" >|"$QUARTERS_SPACE_RUNTIME/next-$QUARTERS_HOOK" || return "$last"
	if [ -n "${ZSH_VERSION-}" ]; then setopt no_hup no_check_jobs no_local_options; else builtin disown -a; fi
	builtin exit 0 2>/dev/null
}

# Git also judges a repository by $PWD, and would refuse one that a link from outside the space's directories led to.
_quarters_resolve() {
	local previous=${OLDPWD:-$PWD}
	_quarters_look_up "$QUARTERS_SPACE_RUNTIME/bindings/list" "$PWD"
	[ "$_quarters_owner" != "$QUARTERS_SPACE" ] || return 0
	builtin cd ${ZSH_VERSION:+-q} -- "$previous" 2>/dev/null # for cd -
	builtin cd ${ZSH_VERSION:+-q} -- "$_quarters_physical"
}

# Here ~ is the space's home, so a ~/path that only the host's home has leads there.
_quarters_cd() {
	if [ $# = 1 ] && [ ! -e "$1" ] && [ "${1#"$HOME"/}" != "$1" ] && [ -d "${QUARTERS_HOST_HOME-}/${1#"$HOME"/}" ]; then
		set -- "$QUARTERS_HOST_HOME/${1#"$HOME"/}"
	fi
	builtin cd "$@"
}

# Succeeds if the directory is for another shell than this one, which the next prompt would start or go back to.
_quarters_strayed() {
	if [ "$_quarters_follow" = _quarters_leave ]; then
		! _quarters_stays
		return
	fi
	_quarters_locate "$_quarters_store/bindings/list"
	case $_quarters_owner in "" | "${QUARTERS_SPACE-}" | "${_quarters_arrived-}") return 1 ;; esac
}

# Ends the line as Ctrl-C would. Nothing else ends more than one function.
_quarters_stop() {
	local whose="belongs to the space $_quarters_owner"
	[ -n "$_quarters_owner" ] || whose="is not bound to the space $QUARTERS_SPACE"
	echo "quarters: this directory $whose, so the line stops here. Run the rest at the next prompt." >&2
	unset _quarters_checked _quarters_line
	builtin kill -INT $$
}

# For a shell that has inherited PROMPT_COMMAND, and has no part to play.
_quarters_stay() { return "$?"; }

case $- in *i*)
	_quarters_follow=_quarters_stay _quarters_watcher=_quarters_stay
	if [ "${QUARTERS_HOOK-}" = "$PPID" ]; then
		_quarters_follow=_quarters_leave
		typeset -f cd >/dev/null || eval 'function cd { _quarters_cd "$@"; }'
		if [ -d "${QUARTERS_HOOK_OLDPWD-}" ]; then
			_quarters_first=$PWD
			builtin cd -- "$QUARTERS_HOOK_OLDPWD" 2>/dev/null && builtin cd -- "$_quarters_first"
		fi >/dev/null
		unset QUARTERS_HOOK_OLDPWD _quarters_first
	elif [ -z "${QUARTERS_SPACE_VIEW-}" ]; then
		_quarters_follow=_quarters_enter
	fi
	# The part for each shell is text until here, since the other could not read it.
	if [ "$_quarters_follow" = _quarters_stay ]; then
		:
	elif [ -n "${ZSH_VERSION-}" ]; then
		eval "$_quarters_for_zsh"
	else
		eval "$_quarters_for_bash"
	fi
	;;
esac
unset _quarters_for_bash _quarters_for_zsh
