#!/bin/sh
# The entry point of the image that has PostgreSQL inside. It takes the arguments of `arbiter`.
set -eu
[ "${1:-}" = serve ] || exec arbiter "$@"

# To the server, the user's browser is beyond loopback, and so the console needs a key.
if [ ! -e /data/has-a-key ]; then
  key=$(arbiter keys create --data-dir /data/arbiter-data --role admin --all-realms --display-name 'first key')
  printf 'Sign in to the console with this key. It is shown only once.\n\n  %s\n\n' "$key"
  touch /data/has-a-key
else
  echo 'For a new key to the console: docker exec CONTAINER arbiter keys create --role admin --all-realms'
fi
exec arbiter "$@" --insecure
