# Sourced by the other scripts. On Debian and Ubuntu, `need PACKAGE...` installs those that are
# missing, and says so. Elsewhere it does nothing.

need() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
    missing=
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0

    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    echo "Installing missing system packages:$missing" >&2
    # One unreachable source fails the update, though the others may have all that we need.
    $as_root apt-get update -qq >&2 || true
    $as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends $missing >&2 </dev/null ||
        echo "That failed. As root, run: apt-get install$missing" >&2
}

TO_BUILD="g++ libc6-dev"
TO_DRAW="libvulkan1 mesa-vulkan-drivers"
FOR_A_WINDOW="libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0"

# Installs what the tests run: drivers, a display, other compilers, a browser and the validators.
need_for_tests() {
    need $TO_BUILD $TO_DRAW $FOR_A_WINDOW xvfb xauth xdotool glslang-tools spirv-tools chromium-common procps \
        fonts-wqy-microhei chromium
    command -v npm >/dev/null || need nodejs npm
    [ -d tests/validator/node_modules/phaser ] && [ -d tests/validator/node_modules/playwright-core ] ||
        (cd tests/validator && npm install --no-package-lock --no-audit --no-fund --ignore-scripts)
    python3 -m pip --version >/dev/null 2>&1 || need python3-pip
    [ -d tests/validator/python_modules ] ||
        python3 -m pip install --quiet --no-deps --target tests/validator/python_modules slangpy==0.43.1
}

# Chooses Mesa 26's software driver, from conda-forge, which compiles and draws about twice as fast as
# Debian 12's Mesa 22. It is installed in the folder `$1`, by micromamba. Without micromamba, or if a
# driver is already chosen, this does nothing.
prefer_mesa_26() {
    [ -z "${VK_DRIVER_FILES:-}" ] && command -v micromamba >/dev/null || return 0
    mesa_driver=$1/share/vulkan/icd.d/lvp_icd.$(uname -m).json
    [ -e "$mesa_driver" ] ||
        micromamba create --yes --quiet --prefix "$1" --channel conda-forge mesa-lavapipe=26.2 >&2 ||
        { echo "Mesa 26 could not be installed, so the system's driver is used." >&2 && return 0; }
    export VK_DRIVER_FILES="$mesa_driver"
}
