# shellcheck shell=bash
# Completes rtlua's command line in bash, with or without the bash-completion package.

_rtlua() {
    local word=$2 previous=$3
    local options='--output --width --height --samples --noise --time --denoise --seed --threads
        --region --frames --every --shard --tile --resume --checkpoint --stats --preview
        --interactive --quiet --help --version'
    # Bash makes three words of --output=PATH.
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    # With no reply, bash offers files. All the words after -- are the script's.
    COMPREPLY=()
    [[ " ${COMP_WORDS[*]:1:COMP_CWORD-1} " == *" -- "* ]] && return
    case $previous in
    -o | --output | --stats) ;;
    --shard | --tile)
        compopt +o default 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -W slurm -- "$word")
        ;;
    -e | -j | -s | --width | --height | --samples | --noise | --time | --seed | --threads | --frames | \
        --every | --region | --checkpoint) compopt +o default 2>/dev/null ;;
    *) [[ $word != -* ]] || mapfile -t COMPREPLY < <(compgen -W "$options" -- "$word") ;;
    esac
    return 0
}

complete -o default -F _rtlua rtlua
