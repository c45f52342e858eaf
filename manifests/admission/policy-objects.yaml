# What a policy sees of fields that are null in Go's JSON, or that only storage sets
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: fields}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: fields}}
    resourceRules:
    - {apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: [roles, endpointslices, persistentvolumeclaims, podtemplates]}
  validations:
  - expression: 'false'
    messageExpression: >-
      '%s'.format([[object, oldObject].filter(each, each != null).map(each,
      ['rules', 'endpoints', 'ports', 'spec', 'status', 'template'].filter(field, field in each).map(field, each[field]))])
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: fields}
spec: {policyName: fields, validationActions: [Warn]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: no-rules, labels: {case: fields}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: no-rules, labels: {case: fields}}
rules: []
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: empty, labels: {case: fields}}
addressType: IPv4
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: no-phase, labels: {case: fields}}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  dataSource: {kind: PersistentVolumeClaim, name: other}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: no-timestamp, labels: {case: fields}}
template: {spec: {containers: [{name: a, image: a}]}}
