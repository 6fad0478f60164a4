# Completions are loaded at the first Tab: no lab may be running when the shell opens, and it should open at once.
alias k=kubectl
if [ -n "${ZSH_VERSION-}" ]; then
    command -v compdef >/dev/null || { autoload -Uz compinit && compinit -D -u; }
    _schedlab_complete() {
        command -v __kubectl_debug >/dev/null || eval "$(kubectl completion zsh 2>/dev/null)"
        command -v __kubectl_debug >/dev/null && _kubectl "$@"
    }
    compdef _schedlab_complete kubectl k
    _schedlab_complete_own() {
        eval "$(_SCHEDLAB_COMPLETE=source_zsh schedlab)" && _schedlab_completion "$@"
    }
    compdef _schedlab_complete_own schedlab
elif [ -n "${BASH_VERSION-}" ]; then
    # All that kubectl needs of the bash-completion package, which may not be installed.
    command -v _get_comp_words_by_ref >/dev/null || _get_comp_words_by_ref() {
        read -r -a words <<< "${COMP_LINE:0:COMP_POINT}"
        [ "${COMP_LINE:COMP_POINT-1:1}" != " " ] || words+=("")
        cword=$((${#words[@]} - 1)) && cur=${words[cword]} && prev=${words[cword-1]}
    }
    _schedlab_complete() {
        command -v __start_kubectl >/dev/null || eval "$(kubectl completion bash 2>/dev/null)"
        command -v __start_kubectl >/dev/null && __start_kubectl "$@"
    }
    complete -o default -F _schedlab_complete kubectl k
    _schedlab_complete_own() {
        eval "$(_SCHEDLAB_COMPLETE=source_bash schedlab)" && _schedlab_completion "$@"
    }
    complete -o default -F _schedlab_complete_own schedlab
fi
