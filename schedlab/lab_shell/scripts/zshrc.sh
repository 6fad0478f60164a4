ZDOTDIR=$SCHEDLAB_OWN_ZDOTDIR
[ ! -f "$ZDOTDIR/.zshrc" ] || . "$ZDOTDIR/.zshrc"
. @TOOLS@/environment
. @TOOLS@/completion
# Last of the prompt's hooks, since a theme may set PS1 again before every prompt.
_schedlab_prompt() {
    local lab="no lab"
    [ ! -f @TOOLS@/running-lab ] || read -r lab < @TOOLS@/running-lab
    psvar[9]=$lab
    [[ $PS1 == *%9v* ]] || PS1="(%9v) $PS1"
}
precmd_functions+=(_schedlab_prompt)
if (( ! $+functions[TRAPWINCH] )); then
    TRAPWINCH() {
        local before=${psvar[9]-}
        _schedlab_prompt
        if [[ $before != $psvar[9] ]] && zle; then zle reset-prompt; fi
    }
    : >| @TOOLS@/shells/$$
fi
