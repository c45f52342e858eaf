# A changed resource needs its CRD and a changed CRD affects every resource, so the hooks check the paths in `args`
# instead of the changed files.
- id: crdmatrix
  name: crdmatrix
  description: Check that CRDs and their resources are accepted by each Kubernetes version. Downloads the release binary.
  language: script
  entry: .github/release/pre-commit-hook check --quiet
  args: [.]
  pass_filenames: false
  files: (?i)\.(ya?ml|json)$

- id: crdmatrix-system
  name: crdmatrix
  description: Check that CRDs and their resources are accepted by each Kubernetes version. Uses the crdmatrix on PATH.
  language: system
  entry: crdmatrix check --quiet
  args: [.]
  pass_filenames: false
  files: (?i)\.(ya?ml|json)$
