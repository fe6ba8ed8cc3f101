# shellcheck shell=bash
# The programs that read the exported meshes.

SIMULATOR_MODULES="h5py, mujoco, pxr, pytest, trimesh"
SIMULATOR_NEEDS=(python=3.12 h5py=3.16.0 mujoco-python=3.12.0 nodejs=22 openusd=25.05.01 pytest trimesh=5.1.1)
GLTF_VALIDATOR=gltf-validator@2.0.0-dev.3.10

# Sets PYTHON to one that has them, puts their commands on the PATH, and tells the tests where the validator is.
provide_simulators() {
  local prefix=$DEPS/simulators
  provide_commands assimp=assimp-utils
  PYTHON=$prefix/bin/python
  imports "$PYTHON" "$SIMULATOR_MODULES" || conda_install "$prefix" "${SIMULATOR_NEEDS[@]}" ||
    give_up "please put micromamba, mamba or conda on the PATH, so that MuJoCo and OpenUSD can be fetched"
  PATH=$prefix/bin:$PATH
  export TRACKGEN_GLTF_VALIDATOR=$prefix/npm/node_modules/gltf-validator
  [[ -d $TRACKGEN_GLTF_VALIDATOR ]] ||
    quietly npm npm install --prefix "$prefix/npm" --cache "$prefix/npm/cache" --ignore-scripts --no-audit "$GLTF_VALIDATOR" ||
    give_up "npm could not fetch $GLTF_VALIDATOR"
}
