# `crdmatrix check` predicts the verdicts; `crdmatrix run` asks real API servers too.
version: 1
k8s: "1.29..1.34"
sets:
  - name: manifests
    paths:
      - "widgets.yaml"
    # Every document must be accepted, unless an entry says otherwise:
    # expect:
    #   - file: examples/invalid
    #     verdict: rejected
    #   - name: widgets.example.com
    #     k8s: ..1.31
    #     verdict: rejected
    #     message: undefined field
