[ ! -f ~/.bashrc ] || . ~/.bashrc
. @TOOLS@/environment
. @TOOLS@/completion
# A waiting prompt cannot be expanded again, but readline's mode string, which stands before it, can be changed.
# Where bash is too old for that, or the user has a use for it, the name is in PS1.
case $(bind -v 2> /dev/null) in *"show-mode-in-prompt off"*emacs-mode-string*) schedlab_is_live=yes ;; esac
# Last of the prompt's hooks, since a theme may set PS1 again before every prompt.
_schedlab_prompt() {
    schedlab_lab="no lab"
    [ ! -f @TOOLS@/running-lab ] || read -r schedlab_lab < @TOOLS@/running-lab
    if [ -z "${schedlab_is_live-}" ]; then
        case $PS1 in *schedlab_lab*) ;; *) PS1='(${schedlab_lab}) '$PS1 ;; esac
        return
    fi
    local mode
    for mode in emacs vi-ins vi-cmd; do bind "set $mode-mode-string \"($schedlab_lab) \""; done
    bind "set show-mode-in-prompt on"
}
PROMPT_COMMAND="${PROMPT_COMMAND-}"$'\n_schedlab_prompt'
# Only a key makes readline draw its line again. The terminal sends this one when it is asked for its status.
_schedlab_redraw() {
    local before=${schedlab_lab-}
    _schedlab_prompt
    [ "$before" != "$schedlab_lab" ] || return 0
    # Unless readline is waiting, the key would go to the next command.
    case $(stty -a < /dev/tty) in *-icanon*) printf '\033[5n' > /dev/tty ;; esac
}
# Readline reads the mode string again when it enters a mode, even the one that it is in.
_schedlab_bind_redraw() {
    bind -m "$1" '"\e[0n": "\e[901~\e[902~"'
    bind -m "$1" '"\e[901~": '"$2"
    bind -m "$1" '"\e[902~": redraw-current-line'
}
if [ -n "${schedlab_is_live-}" ] && [ -z "$(trap -p WINCH)" ]; then
    _schedlab_bind_redraw emacs emacs-editing-mode
    _schedlab_bind_redraw vi-insert vi-insertion-mode
    _schedlab_bind_redraw vi-command vi-movement-mode
    trap _schedlab_redraw WINCH
    : >| @TOOLS@/shells/$$
fi
