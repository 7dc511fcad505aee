#!/bin/sh
# Quarters: stands in for zsh and tmux, so that the shells they start read a file of the space
# before or after the user's own. That file undoes the variable: exported for good, a false
# ZDOTDIR would mislead installers, and ENV means something else to many Makefiles.
_quarters_name=${0##*/} _quarters_rest=$PATH: _quarters_found=
# In a plain space that the shell hook entered, tmux is the user's own.
if [ "$_quarters_name" = tmux ] && [ -n "${QUARTERS_SPACE_TMUX-}" ]; then
	exec "${0%/*}/quarters" hook --tmux -- "$@"
fi
# What comes earlier on PATH may be a wrapper, which would call this again.
while [ -n "$_quarters_rest" ]; do
	_quarters_next=${_quarters_rest%%:*}/$_quarters_name _quarters_rest=${_quarters_rest#*:}
	if [ "$_quarters_next" -ef "$0" ]; then
		_quarters_found=
	elif [ -z "$_quarters_found" ] && [ -f "$_quarters_next" ] && [ -x "$_quarters_next" ]; then
		_quarters_found=$_quarters_next _quarters_last=$_quarters_next
	fi
done
if [ -z "${_quarters_last-}" ]; then
	echo "quarters: $_quarters_name: command not found" >&2
	exit 127
fi

_quarters_shell=${SHELL##*/}
if [ "$_quarters_name" = zsh ]; then
	_quarters_shell=zsh
	# With these options zsh reads no .zshenv, so nothing would undo ZDOTDIR.
	for _quarters_option; do
		case $_quarters_option in
		--no-rcs | --no_rcs | --norcs | --emulate) _quarters_shell= ;;
		--*) ;;
		-*f*) _quarters_shell= ;;
		-*) ;;
		*) break ;;
		esac
	done
fi
case ${QUARTERS_SPACE_RUNTIME:+$_quarters_shell} in
zsh)
	[ "${ZDOTDIR-}" = "$QUARTERS_SPACE_RUNTIME" ] ||
		export QUARTERS_SPACE_ZDOTDIR="${ZDOTDIR-}" ZDOTDIR="$QUARTERS_SPACE_RUNTIME"
	;;
bash)
	for _quarters_profile in ~/.bash_profile ~/.bash_login ~/.profile; do
		[ ! -r "$_quarters_profile" ] || break
	done
	grep -qs /hook.sh "$_quarters_profile" ||
		export QUARTERS_SPACE_SHELL="$SHELL" SHELL="$QUARTERS_SPACE_RUNTIME/pane.sh"
	;;
sh | dash | ash | *ksh)
	[ "${ENV-}" = '$QUARTERS_SPACE_RUNTIME/rc.sh' ] ||
		export QUARTERS_SPACE_ENV="${ENV-}" ENV='$QUARTERS_SPACE_RUNTIME/rc.sh'
	;;
esac
exec "${_quarters_found:-$_quarters_last}" "$@"
