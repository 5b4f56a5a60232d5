#!/bin/sh
# Installs the programs that the tests need and cannot find, which tests/servers.py lists. The argument is a Python.
set -eu
python=$1
# An assignment, because `set -e` ignores a command that fails inside a test or a `for` list.
look() { missing=$("$python" -m tests.servers); }
look
[ -z "$missing" ] && exit 0

if command -v apt-get >/dev/null; then
    if [ "$(id -u)" = 0 ]; then sudo=""; elif sudo -n true 2>/dev/null; then sudo="sudo -n"; else sudo=none; fi
    if [ "$sudo" != none ]; then
        $sudo apt-get update -qq || true
        for package in $missing; do
            $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$package" || true
        done
    fi
fi

look
conda=$(command -v micromamba || command -v mamba || command -v conda || true)
for package in $missing; do
    if [ "$package" = chromium ]; then
        "$python" -m playwright install chromium || true
    elif [ -n "$conda" ]; then
        [ -d .tools/servers/conda-meta ] && verb=install || verb=create
        "$conda" $verb -y -q -p "$PWD/.tools/servers" --override-channels -c conda-forge "${package#node-}" || true
    fi
done

look
case " $missing " in *" node-configurable-http-proxy "*)
    if command -v npm >/dev/null; then npm install --global --prefix .tools/servers configurable-http-proxy || true; fi
esac

look
if [ -n "$missing" ]; then
    echo "The tests need programs that could not be installed: $missing" >&2
    echo "Run 'sudo apt-get install $missing', or put them on PATH another way, such as Homebrew or conda-forge." >&2
    exit 1
fi
