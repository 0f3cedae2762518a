#!/bin/sh
# Starts the tool of this name with the pack's own loader and C library, whatever the host has.
self=$0
[ -L "$self" ] && self=$(readlink -f "$self")
tool=${self##*/}
bin=$(CDPATH='' cd -P -- "${self%"$tool"}." && pwd)
root=${bin%/*}

# The programs that Clang builds load LLVM's libraries too, so on an older host they need the same loader.
host_is_older() {
  read -r carried <"$root/system/glibc-minor"
  host=$(PATH=/usr/bin:/bin getconf GNU_LIBC_VERSION) || return 0
  host=${host#*.}
  [ "${host%%.*}" -lt "$carried" ]
}

case $tool:${1:-} in
  clang:-cc1*) ;;
  clang:*)
    case " $* " in
      *" --no-default-config "* | *" -c "* | *" -E "* | *" -S "* | *" -r "* | *" -fsyntax-only "*) ;;
      *) host_is_older && set -- "--config=$bin/old-glibc.cfg" "$@" ;;
    esac
    # Clang starts itself again for each step, and /proc/self/exe is the loader: go by argv[0].
    set -- -no-canonical-prefixes "$@"
    ;;
  llvm-symbolizer:*) unset DEBUGINFOD_URLS ;;
  *-ld:*) tool=ld.lld ;;
esac

# The loader lives in bin/ because LLVM's tools look for one another beside /proc/self/exe.
exec "$bin/.loader" --library-path "$root/system:$root/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" \
  --argv0 "$bin/$tool" "$root/libexec/$tool" "$@"
