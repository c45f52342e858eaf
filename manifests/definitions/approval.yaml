# A Kubernetes-owned group requires the approval annotation.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: bares.matrix.k8s.io}
spec:
  group: matrix.k8s.io
  scope: Namespaced
  names: {kind: Bare, plural: bares}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: vagues.matrix.k8s.io, annotations: {api-approved.kubernetes.io: maybe}}
spec:
  group: matrix.k8s.io
  scope: Namespaced
  names: {kind: Vague, plural: vagues}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: linkeds.matrix.k8s.io, annotations: {api-approved.kubernetes.io: "https://example.com/1"}}
spec:
  group: matrix.k8s.io
  scope: Namespaced
  names: {kind: Linked, plural: linkeds}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: franks.matrix.k8s.io, annotations: {api-approved.kubernetes.io: unapproved}}
spec:
  group: matrix.k8s.io
  scope: Namespaced
  names: {kind: Frank, plural: franks}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
