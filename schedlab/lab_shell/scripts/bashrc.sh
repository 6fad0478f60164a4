[ ! -f ~/.bashrc ] || . ~/.bashrc
. @TOOLS@/environment
. @TOOLS@/completion
# Last of the prompt's hooks, since a theme may set PS1 again before every prompt.
_schedlab_prompt() {
    schedlab_lab="no lab"
    [ ! -f @TOOLS@/running-lab ] || read -r schedlab_lab < @TOOLS@/running-lab
    case $PS1 in *schedlab_lab*) ;; *) PS1='(${schedlab_lab}) '$PS1 ;; esac
}
PROMPT_COMMAND="${PROMPT_COMMAND-}"$'\n_schedlab_prompt'
