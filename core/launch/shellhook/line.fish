
# The rest stops a line that goes on after it has come into a directory of another space.
# fish runs nothing between the commands of a line, so the line itself must tell whether more follows the cd.

function _quarters_note_line --on-event fish_preexec
    set -g _quarters_line $argv[1]
    set -g _quarters_from $PWD
end

function _quarters_forget_line --on-event fish_postexec
    set -e _quarters_line
end

# Lists the functions that led here, the outermost last. A sourced file counts as one, named source.
function _quarters_note_callers
    set -lx LC_ALL C
    set -g _quarters_callers (status stack-trace | string replace -r '^from sourcing file .*' "in function 'source'" |
        string replace -rf "^in function '([^']*)'.*" '$1')
end

function _quarters_moved --on-variable PWD
    set -q _quarters_line; and functions -q _quarters_follow; or return
    # Sourced files and command substitutions are left alone.
    status is-command-substitution; and return
    set -l owner (_quarters_strayed); or return
    contains source $_quarters_callers; and return
    set -l mover $_quarters_callers[-1]
    if not _quarters_goes_on $_quarters_line $mover
        # An alias is a function, which stands for a line of its own.
        set -l details (functions --details --verbose -- "$mover")
        set -l alias (string replace -rf -- '^alias [^ =]+[ =]' '' "$details[5]"); or return
        _quarters_goes_on "$alias" $_quarters_callers[-2]; or return
    end
    set -l whose "belongs to the space $owner"
    test -n "$owner"; or set whose "is not bound to the space $QUARTERS_SPACE"
    echo "quarters: this directory $whose, so the line stops here. Run the rest at the next prompt." >&2
    set -e _quarters_line _quarters_callers
    set -ga dirprev $_quarters_from # cd will not come to that
    # As Ctrl-C would. Nothing else ends more than the handler.
    command kill -INT $fish_pid
end

# Succeeds if the directory is for another shell than this one, and prints its space.
function _quarters_strayed
    if test "$QUARTERS_HOOK_FISH" = $fish_pid
        set -l owner (_quarters_owner $QUARTERS_SPACE_RUNTIME/bindings/list -P)
        echo $owner
        not _quarters_stays "$owner"
    else
        set -l owner (_quarters_owner $_quarters_store/bindings/list -P)
        echo $owner
        not contains -- "$owner" "" "$QUARTERS_SPACE" "$_quarters_arrived"
    end
end

# Succeeds unless a line has one command, or its last is the only one of that name.
function _quarters_goes_on --argument-names line mover
    set -l names
    set -l starts true
    printf %s $line | read -lz --tokenize --list words
    for word in $words
        if contains -- $word ';' '&&' '||' '&' \n and or
            set starts true
        else if $starts
            set -a names $word
            set starts false
        end
    end
    test (count $names) -gt 1; or return 1
    test "$names[-1]" != "$mover"; or contains -- "$mover" $names[1..-2]
end
