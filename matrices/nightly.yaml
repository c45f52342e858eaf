# yaml-language-server: $schema=../harness/cli/matrix.schema.json
#
# Every case on every supported minor, on kind. Many cases are invalid on purpose, so any verdict is allowed: the
# run fails only if the validator diverges from the server.
version: 1
k8s: all
backend: kind
# The admission configuration of one file applies to its whole set, so the cases that have some are sets of their own.
sets:
  - name: crds-applied
    paths: [../manifests]
    exclude: [manifests/admission, manifests/builtin]
    expect:
      - verdict: any

  - name: crds-created
    paths: [../manifests]
    exclude: [manifests/admission, manifests/builtin]
    mode: create
    expect:
      - verdict: any

  - name: built-in-applied
    paths: [../manifests/builtin]
    expect:
      - verdict: any

  - name: built-in-created
    paths: [../manifests/builtin]
    mode: create
    expect:
      - verdict: any

  - name: admission-applied
    paths: [../manifests/admission]
    exclude: [policy-matching.yaml]
    expect:
      - verdict: any

  - name: admission-created
    paths: [../manifests/admission]
    exclude: [policy-matching.yaml]
    mode: create
    expect:
      - verdict: any

  # This case ends with a policy that denies everything, which would hide the verdicts of the others.
  - name: deny-all-applied
    paths: [../manifests/admission/policy-matching.yaml]
    expect:
      - verdict: any

  - name: deny-all-created
    paths: [../manifests/admission/policy-matching.yaml]
    mode: create
    expect:
      - verdict: any
