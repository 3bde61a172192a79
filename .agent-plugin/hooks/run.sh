#!/bin/sh
# Hands the payload to trust-issues. Without the binary, says once how to get it.

# A client started from a desktop often lacks the folders that a shell's profile adds.
PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin:$HOME/.local/bin"
if command -v trust-issues >/dev/null 2>&1; then
    exec trust-issues hook
fi

# Standard error stays empty, and the host can finish writing the payload.
exec 2>/dev/null
cat >/dev/null

data="${CLAUDE_PLUGIN_DATA:-${XDG_STATE_HOME:-$HOME/.local/state}/trust-issues}"
told="$data/told-of-missing-binary"
if [ "$1" = stop ] && [ "$TRUST_ISSUES" != off ] && [ ! -e "$told" ]; then
    [ -d "$data" ] || mkdir -p "$data"
    if true >"$told"; then
        printf '%s%s\n' '{"systemMessage":"trust issues: the trust-issues binary was not found, so nothing is checked. ' \
            'To get it, run this in a checkout of trust-issues: cargo install --locked --path ."}'
    fi
fi
exit 0
