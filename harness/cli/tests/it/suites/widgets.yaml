# Every test passes on real servers, which `suites::live_servers_agree_with_the_validator` verifies.
name: Widgets
crdName: widgets.example.com
crds: [crd.yaml]
base: {apiVersion: example.com/v1, kind: Widget, spec: {size: 1}}
tests:
  onCreate:
  - name: defaults the colour
    initial: |
      apiVersion: example.com/v1
      kind: Widget
      spec: {size: 1}
      status: {ready: 9}
    expected: |
      apiVersion: example.com/v1
      kind: Widget
      spec: {size: 1, colour: red}
  - name: matches a substring that spans two causes
    initialPatch: {metadata: {name: big}, spec: {size: 10, colour: R}}
    expectedError: 'Widget.example.com "big" is invalid: [spec.size: Invalid value: 10: spec.size in body should be less than or equal to 9, spec.colour'
  - name: matches several causes
    initialPatch: [{op: add, path: /spec/ports, value: [1, 0]}, {op: replace, path: /spec/size, value: 10}]
    expectedError:
    - must be positive
    - {field: spec.size, reason: Invalid}
  - name: prunes an unknown field
    initialPatch: {spec: {typo: 1}}
    expectedPatch: {spec: {typo: null, colour: red}}
    expectedWarnings: ['unknown field "spec.typo"']
  onUpdate:
  - name: keeps the class
    initialPatch: {spec: {class: a}, status: {ready: 1}}
    updatedPatch: {spec: {size: 2}, status: {ready: 2}}
    expectedPatch: {spec: {colour: red}}
    expectedWarnings: []
  - name: changes the class
    initialPatch: {spec: {class: a}}
    updatedPatch: {spec: {class: b}}
    expectedError: class is immutable
  - name: writes an invalid status
    updatedPatch: {status: {ready: 5}}
    expectedStatusError: too many are ready
  - name: ratchets the spec
    k8s: 1.30..
    initialCRDPatches: [{op: remove, path: /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/size/maximum}]
    initialPatch: {spec: {size: 10}}
    updatedPatch: {spec: {colour: blue}}
  - &status-ratcheting
    name: ratchets the status
    k8s: 1.33..
    initialCRDPatches:
    - {op: remove, path: /spec/versions/0/schema/openAPIV3Schema/properties/status/properties/ready/x-kubernetes-validations}
    initialPatch: {status: {ready: 7}}
    updatedPatch: {spec: {size: 2}}
    expectedWarnings: [too many are ready]
  - <<: *status-ratcheting
    name: does not ratchet the status
    k8s: 1.30..1.32
    expectedStatusError: too many are ready
---
name: Policies
crds: [crd.yaml]
k8s: 1.30..
user: {name: alice, groups: [system:masters]}
policies:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: owners}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [example.com], apiVersions: [v1], operations: [UPDATE], resources: [widgets/status]}
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
    validations:
    - expression: request.userInfo.username == 'operator'
      messageExpression: "'not the operator: ' + request.?subResource.orValue('main')"
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: owners}
  spec: {policyName: owners, validationActions: [Deny]}
tests:
  onCreate:
  - name: a policy matches a built-in kind
    initial: {apiVersion: v1, kind: ConfigMap}
    expectedError: 'not the operator: main'
  onUpdate:
  - name: a user cannot write the status
    initial: {apiVersion: example.com/v1, kind: Widget}
    updatedPatch: {spec: {size: 1}, status: {ready: 1}}
    expectedStatusError: 'not the operator: status'
  - name: the operator can write the status
    user: {name: operator, groups: [system:masters]}
    initial: {apiVersion: example.com/v1, kind: Widget}
    updatedPatch: {status: {ready: 1}}
    expectedPatch: {}
