# shellcheck shell=bash
# Sourced by `./dev`: builds, tests and lints the Go, Java and Node clients.
# shellcheck disable=SC2154,SC2164 # `./dev` sets root, and stops at the first failure.

# Puts the toolchains on the PATH, by links, so that their environment's other programs hide none of
# the dev environment's. What they download stays under .envs/.
activate_clients() {
  ensure_environment clients client/environment.yml
  local prefix=$root/.envs/clients cache=$root/.envs/clients-cache tool
  mkdir -p "$cache/bin"
  for tool in go gofmt java javac mvn node npm npx; do ln -sf "$prefix/bin/$tool" "$cache/bin/"; done
  export PATH=$cache/bin:$PATH
  unset GOROOT
  export GOPATH=$cache/go GOCACHE=$cache/go-build GOFLAGS="-modcacherw -buildvcs=false" CGO_ENABLED=0
  export npm_config_cache=$cache/npm
  export JAVA_HOME=$prefix/lib/jvm MAVEN_ARGS="--batch-mode --quiet"
  export MAVEN_OPTS="-Dmaven.repo.local=$cache/maven -XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}"
  # This JDK has its own list of authorities, which lacks any that the system's owner added.
  local authorities=/etc/ssl/certs/java/cacerts
  if [[ -f $authorities ]]; then MAVEN_OPTS="-Djavax.net.ssl.trustStore=$authorities $MAVEN_OPTS"; fi
}

install_node_packages() {
  local folder=$root/client/node
  [[ $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]] ||
    npm ci --silent --prefix "$folder"
}

# Go modules have no build step, so the generated code is committed. $1 is the module's folder.
generate_go() {
  (cd "$root/client/go" && buf generate --output "$1")
}

lint_clients() (
  cd "$root/client/go"
  local fresh=$root/build/generated-go
  generate_go "$fresh"
  if ! diff --recursive --brief "$fresh/internal" internal; then
    echo "The Go client's generated code is stale. Run ./dev format." >&2
    exit 1
  fi
  gofmt -d . | diff /dev/null -
  go vet ./...

  cd "$root/client/java"
  mvn fmt:check test-compile

  cd "$root/client/node"
  install_node_packages
  npm run --silent build
  npm run --silent lint
)

format_clients() {
  generate_go .
  gofmt -w "$root/client/go"
  mvn -f "$root/client/java" fmt:format
  install_node_packages
  npm run --silent --prefix "$root/client/node" format
}
