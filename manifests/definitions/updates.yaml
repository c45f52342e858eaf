# The scope and the kind of an established CRD are immutable; its storage version may change.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: anchors.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Anchor, plural: anchors}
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
metadata: {name: anchors.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Cluster
  names: {kind: Anchor, plural: anchors}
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
metadata: {name: anchors.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Buoy, plural: anchors}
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
metadata: {name: anchors.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Anchor, plural: anchors}
  versions:
    - name: v1
      served: true
      storage: false
      schema:
        openAPIV3Schema:
          type: object
    - name: v2
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
