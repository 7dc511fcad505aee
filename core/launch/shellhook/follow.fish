# Quarters, for fish: the working directory picks the space. Running this again does no harm.

# Prints the space of the working directory: with -P behind its links, with -L as it is spelled. It starts no process.
function _quarters_owner --argument-names list links
    set -l here (builtin pwd $links 2>/dev/null | string collect)/
    set -l spaces $_quarters_store/spaces/
    if _quarters_starts "$here" $spaces
        set -l parts (string sub -s (string length -- "/$spaces") -- $here | string split /)
        test "$parts[2]" = home; and echo $parts[1]
    else if test -r $list
        while read -l -d \t name dir
            _quarters_starts "$here" $dir; and echo $name; and break
        end <$list
    end
end

function _quarters_starts --argument-names text start
    set -l head (string sub -l (string length -- $start) -- $text | string collect)
    test "$head" = $start
end

# Runs the shell of the directory's space, once for each arrival there, so that exit comes back to this one.
function _quarters_enter
    set -l note $_quarters_store/trash/next-$fish_pid
    while true
        set -l owner (_quarters_owner $_quarters_store/bindings/list -P)
        test "$owner" = "$_quarters_arrived"; and break
        set -g _quarters_arrived $owner
        contains -- "$owner" "" "$QUARTERS_SPACE"; and break
        QUARTERS_HOOK_OLDPWD="$dirprev[-1]" $_quarters_program hook fish --root $_quarters_store --enter $note
        test -f $note; or break
        read -lz dir <$note
        command rm -f -- $note
        cd $dir; or break
    end
end

# Succeeds while a shell that _quarters_enter started is in its space's directories.
function _quarters_stays --argument-names owner
    test "$owner" = $QUARTERS_SPACE; and return
    test "$QUARTERS_SPACE_VIEW" = home-view -a -z "$owner"; and _quarters_starts $PWD/ $HOME/
end

# Ends a shell that _quarters_enter started, once it is outside its space's directories.
function _quarters_leave
    set -l owner (_quarters_owner $QUARTERS_SPACE_RUNTIME/bindings/list -P)
    if test "$owner" = $QUARTERS_SPACE
        # Git also judges a repository by $PWD, and would refuse one that a link from outside the space's directories led to.
        set -l spelled (_quarters_owner $QUARTERS_SPACE_RUNTIME/bindings/list -L)
        test "$spelled" = $owner; or builtin cd (builtin pwd -P | string collect)
        return
    end
    _quarters_stays "$owner"; and return
    # The kernel would end a stopped job with its shell.
    if LC_ALL=C jobs 2>/dev/null | string match -qr '\tstopped\t'
        echo "quarters: this shell stays in $QUARTERS_SPACE until its stopped jobs end, or go on with bg" >&2
        return
    end
    printf %s $PWD >$QUARTERS_SPACE_RUNTIME/next-$QUARTERS_HOOK; or return
    while jobs -q; and disown
    end
    # In an event's handler, exit would end only the handler.
    exec /bin/sh -c :
end

if status is-interactive
    # fish does not know its parent, so the first one of the launch marks itself.
    set -q QUARTERS_HOOK; and not set -q QUARTERS_HOOK_FISH; and set -gx QUARTERS_HOOK_FISH $fish_pid
    if test "$QUARTERS_HOOK_FISH" = $fish_pid
        function _quarters_follow --on-event fish_prompt
            _quarters_leave
        end
        test -d "$QUARTERS_HOOK_OLDPWD"; and set -g dirprev $QUARTERS_HOOK_OLDPWD
        set -e QUARTERS_HOOK_OLDPWD
    else if not set -q QUARTERS_SPACE_VIEW
        function _quarters_follow --on-event fish_prompt
            _quarters_enter
        end
    end
    if functions -q _quarters_follow; and not functions -q _quarters_cd
        functions -c cd _quarters_cd
        function cd --description 'Change directory'
            # In a space's shell ~ is its home, so a ~/path that only the host's home has leads there.
            if test "$QUARTERS_HOOK_FISH" = $fish_pid -a (count $argv) = 1; and not test -e $argv[1]; and _quarters_starts $argv[1] $HOME/
                set -l on_host $QUARTERS_HOST_HOME/(string sub -s (string length -- "$HOME//") -- $argv[1])
                test -d "$on_host"; and set argv $on_host
            end
            # The handler of an event cannot see what led to it.
            _quarters_note_callers
            _quarters_cd $argv
            set -l result $status
            set -e _quarters_callers
            return $result
        end
    end
end
