# yaml-language-server: $schema=../harness/cli/matrix.schema.json
#
# The default of `make matrix`: five kinds of error reported in real projects. Every rejection is listed under `expect`,
# so the run passes on any version.
version: 1
k8s: [1.30, 1.34]
sets:
  - name: reserved-word
    paths: [../manifests/reports/reserved-word.yaml]
    expect:
      - name: workloads.matrix.example.com
        k8s: ..1.31
        verdict: rejected
        field: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule
        message: undefined field 'namespace'
      - name: foreign-claim
        verdict: rejected
        message: a claim lives in its owner's namespace

  - name: nested-metadata
    paths: [../manifests/reports/nested-metadata.yaml]
    expect:
      - name: generated-name
        verdict: rejected
        field: spec.worker.metadata.generateName
        message: field not declared in schema
      - name: bad-label
        verdict: rejected
        field: spec.worker.metadata.labels

  - name: definition-itself
    paths: [../manifests/reports/definition-itself.yaml]
    expect:
      - {name: gates.*, verdict: rejected, message: "proprties: field not declared in schema"}
      - {name: proxy.*, verdict: rejected, field: metadata.name}
      - {name: routes.*, verdict: rejected, message: must not be empty for specified object fields}
      - {name: relics.*, verdict: rejected, message: no such kind is served}

  - name: null-spec
    paths: [../manifests/reports/null-spec.yaml]
    expect:
      - {kind: Cache, name: left-null, verdict: rejected, field: spec, message: must be of type object}

  - name: null-spec-created
    paths: [../manifests/reports/null-spec.yaml]
    mode: create

  - name: rules-in-all-of
    paths: [../manifests/reports/rules-in-all-of.yaml]
    expect:
      - {name: windows.*, verdict: rejected, message: must be empty to be structural}
      - {name: backwards, verdict: rejected, message: "failed rule: self.opens < self.closes"}
