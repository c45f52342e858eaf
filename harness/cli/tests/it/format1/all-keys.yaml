# Every key that format 1 of matrix files has. The second set is only parsed.
version: 1
k8s: [1.30, 1.33..1.34]
backend: process
nodeImage: registry.example.com/node:v{version}
apiserverImage: registry.example.com/kube-apiserver:v{version}
etcdImage: registry.example.com/etcd:3
nearestPatch: true
strictWording: true
allow: [dropped-field]
deny: [nested-metadata]
featureGates: {}
serverFlags: [--v=0]
sets:
  - name: widgets
    paths: [widgets.yaml]
    exclude: [testdata]
    skip: [example.com/Gadget]
    ignoreMissingCrds: true
    mode: apply
    expect:
      - {kind: CustomResourceDefinition, k8s: ..1.31, verdict: rejected, message: undefined field}
      - {file: widgets.yaml, document: 2, namespace: team-*, verdict: rejected, field: spec.size}
      - {name: misspelled, verdict: any}
    knownDivergences:
      - {name: small, k8s: 1.33, reason: the vendor's build differs}
  - name: rendered
    kustomize: [overlay]
    helm: {chart: chart, values: [values.yaml], set: [replicas=2]}
    crds: [widgets.yaml]
    from: v1.0.0
    mode: create
    expect:
      - {upgrade: update, verdict: accepted}
